"""Train the three shipped models of the two papers, through the product's commands."""

from pathlib import Path

import click
import pandas as pd

import tumortracer_tools
from build_features import data_option, features_option, read_tsv, tumortracer
from tumortracer_tools.output import write_tsv
from tumortracer_tools.training.labels import patient_folds

MODELS = Path(tumortracer_tools.__file__).parent / "data" / "models"
SIX_SITES = ["breast", "colorectum", "endometrium", "kidney", "lung", "ovary"]
TEN_SITES = sorted([*SIX_SITES, "liver", "pancreas", "prostate", "skin"])
# The TOOme paper's 20 types, less BLCA and LAML, which the expression table lacks.
TOOME_PROJECTS = [
    *("BRCA", "CESC", "COAD", "GBM", "HNSC", "KIRC", "KIRP", "LGG", "LIHC"),
    *("LUAD", "LUSC", "OV", "PAAD", "PRAD", "READ", "STAD", "THCA", "UCEC"),
]
TABLES = {
    "tumortracer-pm": ["tcga.calls.tsv"],
    "tumortracer-pm-cn": ["tcga.calls.tsv", "tcga.segments.tsv"],
    "toome": ["tcga.calls.tsv", "tcga.expression_many.tsv"],
}
results_option = click.option("--results", type=click.Path(path_type=Path), default="build/papers")


def tables(name: str, features: Path) -> list[Path]:
    return [features / table for table in TABLES[name]]


def tumours(name: str, data: Path) -> pd.DataFrame:
    """The TCGA tumours that have a model's inputs. `part` is train, test or other (site)."""
    samples = read_tsv(data / "tcga/samples.tsv")
    if name == "toome":
        samples = samples[samples["expression"] == "yes"]
        known = samples["tcga_project"].isin(TOOME_PROJECTS)
        return samples.assign(part=known.map({True: "train", False: "other"}))
    samples = samples[(samples["calls"] != "no") & (samples["spectrum"] == "yes")]
    fifth = patient_folds(samples["site"].tolist(), samples["sample"].tolist(), 5, seed=0)
    samples = samples.assign(part=["train" if at else "test" for at in fifth])
    sites = TEN_SITES
    if name == "tumortracer-pm-cn":
        samples, sites = samples[samples["segments"] == "yes"], SIX_SITES
    return samples.assign(part=samples["part"].where(samples["site"].isin(sites), "other"))


def train(name: str, data: Path, features: Path, results: Path, model: Path) -> None:
    """Write the model, and its labels and cross-validated predictions into `results`."""
    method = name.partition("-")[0]
    columns = ["sample", "site", "sex", *(["cancer_type"] if method == "toome" else [])]
    labels = results / f"{name}.labels.tsv"
    write_tsv(tumours(name, data).query("part == 'train'")[columns], labels)
    tumortracer(
        "train",
        *tables(name, features),
        *("--labels", str(labels), "--method", method),
        *("--name", name, "--source", "TCGA open-access tier"),
        *("--held-out", f"{results / name}.held_out.tsv", "-o", str(model)),
    )


def held_out(name: str, data: Path, features: Path, results: Path) -> Path:
    """The predictions that training left in `results`. Training is seeded, so it can be redone."""
    path = results / f"{name}.held_out.tsv"
    if not path.exists():
        train(name, data, features, results, results / f"{name}.model")
    return path


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(TABLES)))
@data_option
@features_option
@results_option
def main(names: tuple[str, ...], data: Path, features: Path, results: Path) -> None:
    """Replace the named models in the package; all three by default."""
    for name in names or TABLES:
        train(name, data, features, results, MODELS / f"{name}.model")


if __name__ == "__main__":
    main()
