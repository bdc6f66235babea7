"""Check two statements of a report on real tumours: one cancer or two, and mismatch repair."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import click
import numpy as np
import pandas as pd
from msgspec.structs import replace

import tumortracer_tools as tt
from recipes.default.inputs import cohort_of, label_sheet
from recipes.default.manifest import Data
from tumortracer_tools.features.calls.findings import signatures
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.tumour import tumours
from tumortracer_tools.report.content.clonality import compared, genotype

_MSI_HIGH, _MSI_STABLE = 10, 3  # MSIsensor's scores
_UNRELATED_A_TUMOUR = 5


def _pairs(labels: pd.DataFrame) -> Iterator[tuple[str, str, str]]:
    for _, samples in labels.groupby("patient"):
        for (first, site), (second, other) in combinations(samples["site"].items(), 2):
            yield (
                f"one patient, {'one site' if site == other else 'two sites'}",
                str(first),
                str(second),
            )
    rng = np.random.default_rng(0)
    for _, samples in labels.drop_duplicates("patient").groupby("cancer_type"):
        names = rng.permutation(samples.index)
        for step in range(1, min(_UNRELATED_A_TUMOUR + 1, len(names))):
            for first, second in zip(names, names[step:], strict=False):
                yield "two patients, one type", first, second


def same_cancer(model: tt.Model, cohort: tt.Cohort, labels: pd.DataFrame) -> pd.DataFrame:
    """MSK's tumours all had a matched normal, but its files do not say so."""
    labels = labels[labels["study"].str.startswith("msk_") & (labels["site"] != "")]
    profiles = ClassProfiles(model.manifest.profiles)
    given = {t.sample: genotype(t, profiles) for t in tumours(cohort.select(labels.index), [], 0)}
    pairs = list(_pairs(labels[labels.index.isin(given)]))
    rows = [
        (
            normal,
            pair,
            compared(*(replace(given[name], normal=normal) for name in names))["verdict"],
        )
        for normal in ("matched", "not stated", "none")
        for pair, *names in pairs
    ]
    table = pd.DataFrame(rows, columns=["normal", "pairs", "verdict"])
    return pd.crosstab([table["normal"], table["pairs"]], table["verdict"], margins=True)


def mismatch_repair(data: Data, cohort: tt.Cohort, labels: pd.DataFrame) -> pd.DataFrame:
    calls, rows = cohort.tables["calls"], []
    for folder in ("panel", "tcga"):
        known = data.sheet(f"{folder}/annotations.tsv.gz").set_index("sample")["msisensor"]
        score = pd.to_numeric(
            known[known.index.isin(labels.index.intersection(list(calls.samples)))], errors="coerce"
        )
        for status, chosen in (("unstable", score >= _MSI_HIGH), ("stable", score < _MSI_STABLE)):
            names = list(score.index[chosen])
            values = calls.matrix(names, signatures.PATTERN_FEATURES)
            shown = signatures.patterns(values, [calls.samples[name] for name in names])
            signs = shown[:, signatures.PATTERNS.index(signatures.MISMATCH_REPAIR)]
            rows.append((folder, status, np.isfinite(signs).sum(), (signs > 0).sum()))
    return pd.DataFrame(rows, columns=["tumours", "MSIsensor", "assessed", "with signs"])


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), default="../shared/data")
@click.option("--work", type=Path, default="build/default", help="The recipe's folder of features.")
@click.option("--model", "model_name", default="default", help="A model's name or file.")
@click.option(
    "--split", type=click.Choice(["training", "development", "test"]), default="development"
)
def main(data: Path, work: Path, model_name: str, split: str) -> None:
    cohort, labels = cohort_of(Data(data), work, ["dna"]), label_sheet(Data(data))
    labels = labels[labels["split"] == split].set_index("sample")
    click.echo(same_cancer(tt.load_model(model_name), cohort, labels).to_string() + "\n")
    click.echo(mismatch_repair(Data(data), cohort, labels).to_string(index=False))


if __name__ == "__main__":
    main()
