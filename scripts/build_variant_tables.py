"""Build the shipped tables of common inherited variants and somatic hotspots, for both builds."""

from pathlib import Path

import click
import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Ints
from tumortracer_tools.features.calls.changes import split_records
from tumortracer_tools.features.calls.filters.known_variants import (
    table_path,
    unpacked,
    variant_keys,
)
from tumortracer_tools.features.calls.filters.ledger import Ledger
from tumortracer_tools.features.calls.readers import read_calls
from tumortracer_tools.features.calls.readers.records import Calls, call_table
from tumortracer_tools.genome.builds import BUILDS, CHROMOSOMES, Build
from tumortracer_tools.genome.transcripts import transcripts

MIN_PATIENTS = 10


def keyed(calls: Calls) -> pd.DataFrame:
    changes = split_records(calls, np.zeros(len(calls), np.int64), CHROMOSOMES, Ledger(calls))
    return changes.assign(key=variant_keys(changes))


def common_frequencies(data: Path, build: Build) -> "pd.Series[float]":
    table = pd.read_csv(data / f"germline/common_variants.{build}.tsv.gz", sep="\t")
    changes = keyed(
        call_table(
            table["pos"], contig=table["chrom"].astype(str), ref=table["ref"], alt=table["alt"]
        )
    )
    return table["af"].take(changes["record"].to_numpy()).groupby(changes["key"].to_numpy()).max()


def recurrent_changes(data: Path) -> Ints:
    """Counted in the cohorts that have matched normals, once a patient."""
    samples = pd.read_csv(data / "panel/samples.tsv.gz", sep="\t", index_col="sample")
    found = []
    for path in sorted([*data.glob("panel/*.maf.gz"), *data.glob("tcga/calls/*.maf.gz")]):
        calls = read_calls(path, None, True).calls
        changes = keyed(calls)
        sample = pd.Series(calls.sample.cells()[changes["record"].to_numpy()])
        patient = sample.map(samples["patient"]).fillna(sample)
        found.append(pd.DataFrame({"key": changes["key"], "patient": patient.to_numpy()}))
    patients = pd.concat(found).drop_duplicates()["key"].value_counts()
    return np.sort(patients.index[patients >= MIN_PATIENTS].to_numpy())


def in_cancer_genes(keys: Ints, build: Build) -> Ints:
    """The GRCh37 changes that lie in cancer genes, moved to `build` by their place in the CDS."""
    changes, old, new = unpacked(keys), transcripts("GRCh37"), transcripts(build)
    start = changes["start"].to_numpy()
    change, piece = old.overlaps(start, start + changes["removed"].to_numpy().clip(1))
    gene, start = old.gene[piece], start[change]
    anchor = start.clip(old.start[piece], old.end[piece] - 1)
    numbers = {symbol: number for number, symbol in reversed(list(enumerate(new.symbol)))}
    twin = gene if new is old else np.array([numbers.get(name, -1) for name in old.symbol[gene]])
    same = (twin >= 0) & (new.length[twin] == old.length[gene])
    same &= new.forward[twin] == old.forward[gene]
    moved = new.cds_locus(twin, old.cds_offset(piece, anchor)) + start - anchor
    changes = changes.take(change).assign(start=moved)
    return np.unique(variant_keys(changes[same & old.is_cancer_gene[gene]]))


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), default="../shared/data")
def main(data: Path) -> None:
    common = {build: common_frequencies(data, build) for build in BUILDS}
    # A common variant recurs too, wherever a normal sample missed it.
    recurrent = np.setdiff1d(recurrent_changes(data), common["GRCh37"].index)
    for build in BUILDS:
        hotspots = in_cancer_genes(recurrent, build)
        np.savez_compressed(
            table_path(build),
            common_step=np.diff(common[build].index, prepend=0),
            common_percent=(100 * common[build]).round().to_numpy(np.uint8),
            hotspot_step=np.diff(hotspots, prepend=0),
        )
        click.echo(f"{build}: {len(common[build]):,} common variants, {len(hotspots):,} hotspots")


if __name__ == "__main__":
    main()
