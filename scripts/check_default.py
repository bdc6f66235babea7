"""Measure the default model on patients that it never saw, through the product's commands."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
import pandas as pd

import strain
from build_features import SECOND_PIPELINE, data_option, features_option, read_tsv, tumortracer
from default_model import results_option
from tumortracer_tools.genome.genes import gene_list
from tumortracer_tools.model.file import load_model
from tumortracer_tools.training.accuracy import accuracy_table

# Fifty genes that small hotspot panels commonly carry, here taken whole.
HOTSPOT_PANEL = """
ABL1 AKT1 ALK APC ATM BRAF CDH1 CDKN2A CSF1R CTNNB1 EGFR ERBB2 ERBB4 EZH2 FBXW7 FGFR1 FGFR2 FGFR3
FLT3 GNA11 GNAQ GNAS HNF1A HRAS IDH1 IDH2 JAK2 JAK3 KDR KIT KRAS MET MLH1 MPL NOTCH1 NPM1 NRAS
PDGFRA PIK3CA PTEN PTPN11 RB1 RET SMAD4 SMARCB1 SMO SRC STK11 TP53 VHL
"""


@dataclass(frozen=True)
class Check:
    data: Path
    features: Path
    results: Path
    model: str

    def predict(self, name: str, tables: list[Path], sheet: Path) -> pd.DataFrame:
        """The predictions beside the sheet's columns; its site becomes `truth`."""
        output = self.results / f"{name}.predictions.tsv"
        tumortracer("predict", *tables, "--samples", sheet, "--model", self.model, "-o", output)
        return with_truth(read_tsv(output), sheet)

    def outside_calls(self) -> list[Path]:
        return sorted(self.data.glob("outside/*/calls.maf.gz"))

    def outside_tables(self, *kinds: str) -> list[Path]:
        return [
            path for kind in kinds for path in sorted(self.features.glob(f"outside.*.{kind}.tsv"))
        ]


def with_truth(predictions: pd.DataFrame, sheet: Path) -> pd.DataFrame:
    labels = (
        read_tsv(sheet)
        .rename(columns={"site": "truth"})
        .drop(columns="cancer_type", errors="ignore")
    )
    table = predictions.merge(labels, on="sample")
    return table.assign(right=table["site"] == table["truth"], called=table["called"] == "yes")


def figures(table: pd.DataFrame) -> dict[str, float]:
    """Accuracy leaves out the cancers that the model cannot name; a call on one is wrong."""
    named = table[table["truth"] != "other"]
    return {
        "n": len(table),
        "n_named": len(named),
        "accuracy": named["right"].mean(),
        "called": table["called"].mean(),
        "calls_right": table.loc[table["called"], "right"].mean(),
    }


def by_study(table: pd.DataFrame) -> pd.DataFrame:
    rows = {study: figures(own) for study, own in table.groupby("study")}
    mean = float(np.nanmean([row["accuracy"] for row in rows.values()]))
    rows["all, accuracy as the mean of studies"] = figures(table) | {"accuracy": mean}
    if len(other := table[table["truth"] == "other"]):
        rows["other cancers"] = figures(other)
    return pd.DataFrame(rows).T


def outside(check: Check) -> Iterator[tuple[str, pd.DataFrame]]:
    sheet = check.data / "outside/samples.tsv"
    yield "outside_calls", by_study(check.predict("calls", check.outside_tables("calls"), sheet))
    both = check.predict("dna", check.outside_tables("calls", "segments"), sheet)
    yield "outside_all_dna", by_study(both)
    with_segments = [
        name
        for path in check.data.glob("outside/*/segments.*")
        for name in read_tsv(path).iloc[:, 0].unique()
    ]
    yield "outside_calls_and_segments", by_study(both[both["sample"].isin(with_segments)])
    sheet = check.data / "outside/expression/samples.tsv"
    expression = check.predict("expression", check.outside_tables("expression"), sheet)
    yield "outside_expression", by_study(expression)
    biopsies = expression[expression["specimen"] == "liver metastasis"]
    yield "liver_biopsies", pd.crosstab(biopsies["site"], biopsies["called"])


def under_strain(check: Check) -> Iterator[tuple[str, pd.DataFrame]]:
    rng, folder = np.random.default_rng(0), check.results / "strained"
    folder.mkdir(exist_ok=True)
    sheet, fasta = check.data / "outside/samples.tsv", check.data / "reference/GRCh37.sparse.fa.gz"
    calls = pd.concat(map(read_tsv, check.outside_calls())).fillna("")
    sites = strain.coding_sites(check.data, rng)

    def features(name: str, table: pd.DataFrame, *command: str | Path) -> Path:
        table.to_csv(folder / f"{name}.tsv", sep="\t", index=False)
        tumortracer(*command, folder / f"{name}.tsv", "-o", folder / f"{name}.features.tsv")
        return folder / f"{name}.features.tsv"

    files = sorted(check.data.glob("outside/*/segments.*"))
    diluted = pd.concat(strain.segments_at_half_purity(read_tsv(path)) for path in files)
    segments = check.outside_tables("segments")
    trials = {
        "formalin_200": (strain.with_formalin(calls, sites, 200, rng), segments),
        "formalin_1000": (strain.with_formalin(calls, sites, 1000, rng), segments),
        "germline_150": (strain.with_germline(calls, sites, 150, rng), segments),
        "germline_600": (strain.with_germline(calls, sites, 600, rng), segments),
        "half_purity": (
            strain.calls_at_half_purity(calls, rng),
            [features("half_purity.seg", diluted, "cn-to-genes", "--build", "GRCh37")],
        ),
    }
    before = check.predict("dna", check.outside_tables("calls", "segments"), sheet)
    rows = {}
    for name, (altered, copy_number) in trials.items():
        table = features(name, altered, "call-to-features", "--reference", fasta)
        after = check.predict(name, [table, *copy_number], sheet)
        now = figures(after)
        rows[name] = stability(before, after) | {key: now[key] for key in ("called", "calls_right")}
    yield "strain", pd.DataFrame(rows).T


def on_real_gene_lists(check: Check) -> Iterator[tuple[str, pd.DataFrame]]:
    """The outside exomes, cut down to gene lists that are in use."""
    lists = {name: gene_list(name) for name in ("IMPACT341", "bailey2018", "cancer5000")}
    lists["hotspot50"] = frozenset(HOTSPOT_PANEL.split())
    files, sheet = check.outside_calls(), check.data / "outside/samples.tsv"
    uncounted = check.results / "without_read_counts.maf"
    merged = pd.concat(map(read_tsv, files))
    merged.drop(columns=merged.filter(regex="^t_").columns).to_csv(uncounted, sep="\t", index=False)
    trials = {name: (genes, files) for name, genes in lists.items()}
    trials["IMPACT341_without_read_counts"] = lists["IMPACT341"], [uncounted]
    rows = {}
    for name, (genes, calls) in trials.items():
        assay, table = check.results / f"{name}.txt", check.results / f"{name}.features.tsv"
        assay.write_text("\n".join(sorted(genes)))
        tumortracer("call-to-features", *calls, "--assay", assay, "-o", table)
        answers = check.predict(name, [table], sheet)
        claimed = pd.to_numeric(answers["site_probability"]).mean()
        rows[name] = figures(answers) | {
            "mean_probability": claimed,
            "right": answers["right"].mean(),
        }
    yield "gene_lists", pd.DataFrame(rows).T


def stability(before: pd.DataFrame, after: pd.DataFrame) -> dict[str, float]:
    """What becomes of the tumours that were called before."""
    pairs = before[before["called"]].merge(after, on="sample", suffixes=("", "_after"))
    same, called = pairs["site"] == pairs["site_after"], pairs["called_after"]
    return {
        "called_before": len(pairs),
        "same_site": same.mean(),
        "same_site_or_no_call": (same | ~called).mean(),
        "still_called": called.mean(),
        "same_site_if_still_called": same[called].mean(),
    }


def cross_validated(check: Check) -> Iterator[tuple[str, pd.DataFrame]]:
    """From the held-out predictions that `make models` left."""

    def held_out(setting: str) -> pd.DataFrame:
        path = check.results / f"held_out/{setting}.tsv"
        return with_truth(read_tsv(path), check.results / "labels.tsv")

    rows = {}
    for size in ("panel", "medium_panel", "small_panel"):
        for inputs in ("calls_segments_sex", "calls_sex", "calls_segments", "calls"):
            table = held_out(f"{size}_{inputs}")
            rows[f"{size} {inputs}"] = figures(table)
            rows[f"{size} {inputs}, metastases"] = figures(
                table.query("sample_type == 'metastasis'")
            )
    yield "panel", pd.DataFrame(rows).T

    table = held_out("exome_calls_sex")
    second = table[table["sample"].str.endswith(SECOND_PIPELINE)]
    second = second.assign(sample=second["sample"].str.removesuffix(SECOND_PIPELINE))
    yield "second_pipeline", pd.DataFrame({"calls + sex": stability(table, second)}).T


def unknown_primaries(check: Check) -> Iterator[tuple[str, pd.DataFrame]]:
    tables = sorted(check.features.glob("panel.msk_impact_2017.*.tsv"))
    table = check.predict("panel", tables, check.data / "panel/samples.tsv.gz")
    table = table[table["truth"] == "unknown"]
    yield "unknown_primaries", pd.crosstab(table["site"], table["called"], margins=True)


@click.command()
@data_option
@features_option
@results_option
@click.option("--model", default="default")
def main(data: Path, features: Path, results: Path, model: str) -> None:
    results.mkdir(parents=True, exist_ok=True)
    check = Check(data, features, results, model)
    click.echo(accuracy_table(load_model(model)).to_string(index=False))
    parts = [outside, under_strain, on_real_gene_lists, unknown_primaries]
    if (results / "held_out").is_dir():
        parts.append(cross_validated)
    else:
        click.echo("Panel and second-pipeline figures need `make models` first.", err=True)
    for part in parts:
        for name, table in part(check):
            table.round(3).to_csv(results / f"{name}.tsv", sep="\t")
            click.echo(f"\n{name}\n{table.round(3).to_string()}")


if __name__ == "__main__":
    main()
