"""Repeat the experiments of He 2020 on TCGA, and try the shipped model on other tumours."""

from pathlib import Path

import click

from build_features import data_option, features_option, read_tsv, tumortracer
from paper_checks import as_others, evaluated, predicted
from paper_models import results_option, tables, tumours
from tumortracer_tools.output import write_tsv

NAME = "toome"


def study(data: Path, features: Path, results: Path, *options: str | Path) -> None:
    """Colon and rectum are two types here, as in the paper. The shipped model joins them."""
    samples = tumours(NAME, data).query("part == 'train'")
    calls, expression = tables(NAME, features)
    studies = {
        # Only 7 endometrial tumours have both inputs: too few for ten folds.
        "both": (samples.query("tcga_project != 'UCEC'"), [calls, expression], "3"),
        "expression": (samples, [expression], "1"),
    }
    for name, (own, given, sweep_folds) in studies.items():
        labels = results / f"toome.{name}.labels.tsv"
        write_tsv(own[["sample", "site", "tcga_project"]], labels)
        tumortracer(
            "toome-study",
            *given,
            *(
                "--label-column",
                "tcga_project",
                "--sweep-folds",
                sweep_folds,
                "--sweep-trees",
                "50",
            ),
            *options,
            *("--labels", str(labels), "--outdir", str(results / f"toome.{name}")),
        )


def elsewhere(data: Path, features: Path, results: Path) -> None:
    """The shipped model on other studies, and on TCGA's tumours of sites that it does not know."""
    outside = sorted(features.glob("outside.*.expression.tsv"))
    path = predicted(NAME, outside, results / "toome.outside.tsv")
    labels = read_tsv(data / "outside/expression/samples.tsv")
    evaluated(path, labels, results / "toome.outside", "--subgroup", "study")

    path = predicted(NAME, tables(NAME, features), results / "toome.tcga.tsv")
    samples = tumours(NAME, data)
    others = samples[~samples["site"].isin(samples.query("part == 'train'")["site"])]
    evaluated(path, as_others(others), results / "toome.others", "--subgroup", "origin")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(["study", "elsewhere"]))
@data_option
@features_option
@results_option
@click.option("--repeats", default="2", show_default=True, help="The paper made 10.")
@click.option("--gene-sets", type=click.Path(exists=True, path_type=Path), help="A GMT file.")
def main(
    names: tuple[str, ...],
    data: Path,
    features: Path,
    results: Path,
    repeats: str,
    gene_sets: Path | None,
) -> None:
    """Run the named experiments; both by default."""
    if "elsewhere" in names or not names:
        elsewhere(data, features, results)
    if "study" in names or not names:
        sets = ("--gene-sets", str(gene_sets)) if gene_sets else ()
        study(data, features, results, "--repeats", repeats, *sets)


if __name__ == "__main__":
    main()
