"""Turn the training and evaluation data into feature tables, through the product's commands."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import click
import pandas as pd

Step = tuple[str, list[str | Path]]  # a table's name, and the command that makes it

# A second call set is a second sample of the same patient.
SECOND_PIPELINE = "/second"


def tumortracer(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "tumortracer_tools", *map(str, arguments)], check=True)


def read_tsv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def _saved(table: pd.DataFrame, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(path, sep="\t", index=False)
    return path


def _tcga(data: Path, scratch: Path) -> Iterator[Step]:
    tcga = data / "tcga"
    # No --reference: the sparse FASTA's known bases follow the cancer type.
    spectrum = tcga / "sbs96.tsv.gz"
    yield "tcga.calls", ["call-to-features", *sorted(tcga.glob("calls/*")), "--spectrum", spectrum]
    yield "tcga.segments", ["cn-to-genes", *sorted(tcga.glob("segments/*")), "--build", "GRCh37"]
    yield "tcga.expression_many", ["expr-to-features", tcga / "expression/many_tumours.tpm.tsv.gz"]

    second = pd.concat(map(read_tsv, sorted(tcga.glob("calls_second_pipeline/*")))).fillna("")
    second["Tumor_Sample_Barcode"] += SECOND_PIPELINE
    # No --spectrum either: it is the first pipeline's, and would flatter their agreement.
    yield "tcga.calls_second", ["call-to-features", _saved(second, scratch / "second.maf")]


def _expression(data: Path, scratch: Path) -> Iterator[Step]:
    """One column a tumour: its widest source, filled in from the narrower ones."""
    folder = data / "tcga/expression"
    many, every_type = (
        pd.read_csv(folder / f"{name}.tpm.tsv.gz", sep="\t", index_col=0)
        for name in ("many_tumours", "every_type")
    )
    whole = 2 ** pd.read_parquet(folder / "all_genes.log2tpm.parquet") - 1
    partial = every_type.drop(columns=whole.columns, errors="ignore")
    partial = partial.combine_first(many.loc[:, many.columns.isin(partial.columns)])
    narrow = many.drop(columns=[*whole.columns, *partial.columns], errors="ignore")
    matrices = [
        _saved(table.round(3).copy().rename_axis("gene").reset_index(), scratch / f"{name}.tpm.tsv")
        for name, table in {"whole": whole, "partial": partial, "narrow": narrow}.items()
    ]
    yield "tcga.expression", ["expr-to-features", *matrices, "--unit", "tpm"]

    profiles = read_tsv(folder / "type_profiles.tpm.tsv.gz").set_index("gene")
    normals = read_tsv(data / "reference/normal_tissue_profiles.tpm.tsv.gz").set_index("gene")
    matrices = [
        _saved(table.add_prefix(f"{role}/").reset_index(), scratch / f"{role}.tpm.tsv")
        for role, table in {"profile": profiles, "normal": normals}.items()
    ]
    yield "profiles.expression", ["expr-to-features", *matrices, "--unit", "tpm"]


def _panel(data: Path, scratch: Path) -> Iterator[Step]:
    samples = read_tsv(data / "panel/samples.tsv.gz").rename(columns={"panel": "assay"})
    reference = data / "reference/GRCh37.sparse.fa.gz"
    for study, own in samples.groupby("study"):
        sheet = _saved(own[["sample", "assay"]], scratch / f"{study}.samples.tsv")
        calls = read_tsv(data / f"panel/{study}.maf.gz")
        # These studies list protein-changing calls only, which settles codons that are unknown.
        if "Variant_Classification" not in calls:
            calls["Variant_Classification"] = "Missense_Mutation"
        maf = _saved(calls, scratch / f"{study}.maf")
        # The model takes nonsense calls only from the genes that this reference knows whole.
        options: list[str | Path] = ["--samples", sheet, "--reference", reference]
        yield f"panel.{study}.calls", ["call-to-features", maf, *options]
        for table in data.glob(f"panel/{study}.gene_cn.tsv.gz"):
            yield (
                f"panel.{study}.segments",
                ["cn-to-genes", table, "--build", "GRCh37", "--samples", sheet],
            )


def _outside(data: Path, scratch: Path) -> Iterator[Step]:
    reference = data / "reference/GRCh37.sparse.fa.gz"
    for calls in sorted(data.glob("outside/*/calls.maf.gz")):
        name = f"outside.{calls.parent.name}"
        yield f"{name}.calls", ["call-to-features", calls, "--reference", reference]
        for segments in calls.parent.glob("segments.*"):
            yield f"{name}.segments", ["cn-to-genes", segments, "--build", "GRCh37"]
    for matrix in sorted(data.glob("outside/expression/*.tsv.gz")):
        yield f"outside.{matrix.name.split('.')[0]}.expression", ["expr-to-features", matrix]


data_option = click.option(
    "--data", type=click.Path(exists=True, path_type=Path), default="../shared/data"
)
features_option = click.option(
    "--features", type=click.Path(path_type=Path), default="build/features"
)


@click.command()
@data_option
@features_option
def main(data: Path, features: Path) -> None:
    """Write every feature table that is not yet in the features folder."""
    for steps in (_tcga, _outside, _panel, _expression):
        for name, command in steps(data, features / "inputs"):
            table = features / f"{name}.tsv"
            if not table.exists():
                click.echo(f"== {name}", err=True)
                tumortracer(*command, "-o", table)


if __name__ == "__main__":
    main()
