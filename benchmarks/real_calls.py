"""Measure the reading of real cohorts: agreement on effects, and how often the guards fire."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.calls import changes as steps
from tumortracer_tools.features.calls.filters.ledger import Ledger
from tumortracer_tools.features.calls.readers import read_calls
from tumortracer_tools.features.calls.readers.records import stack
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.formats.texts import Texts
from tumortracer_tools.genome.builds import CHROMOSOMES
from tumortracer_tools.genome.codons import Effect, EffectBasis
from tumortracer_tools.genome.consequences import consequences
from tumortracer_tools.genome.sequence import open_reference
from tumortracer_tools.genome.transcripts import transcripts


def effects(paths: Sequence[Path], fasta: Path) -> pd.DataFrame:
    """Each annotated SNV in a CDS, read with the FASTA alone. Each is an event of its own."""
    calls = stack([read_calls(path).calls for path in paths])
    calls = replace(calls, context=Texts.repeated("", len(calls)))
    changes = steps.split_records(calls, np.zeros(len(calls), int), CHROMOSOMES, Ledger(calls))
    changes = changes.query("annotated > 0 and removed == added and bases_in_record == 1")
    with open_reference(fasta) as reference:
        everywhere = np.ones(len(changes), bool)
        changes = steps.with_windows(changes, calls, everywhere, reference, CHROMOSOMES)
        hidden = changes.assign(annotated=0, event=np.arange(len(changes)))
        hits = consequences(hidden, transcripts("GRCh37"), reference).query("intron == 0")
    hits = hits.sort_values("effect", kind="stable").drop_duplicates("change", keep="last")
    annotated = changes["annotated"].to_numpy()[hits["change"]]
    return hits.assign(agrees=(hits["effect"] > Effect.SILENT) == (annotated > Effect.SILENT))


def report(paths: Sequence[Path], fasta: Path) -> None:
    hits = effects(paths, fasta)
    for label, which in {
        "codon known": hits["amino_acids"] != "",
        "effect estimated": hits["evidence"] == EffectBasis.LIKELIEST,
    }.items():
        print(f"  {label}: {hits['agrees'][which].mean():.2%} of {which.sum():,} SNVs agree")
    infos = call_to_features(paths, FeatureOptions(reference=fasta)).samples.values()
    for least in (1, 3):
        group = [info for info in infos if int(info.accounting["records kept"]) >= least]
        marked = {
            word: sum(any(word in text for text in info.problems) for info in group)
            for word in ("panel", "germline", "build")
        }
        print(f"  marked, of {len(group):,} samples with {least} or more calls: {marked}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fasta", type=Path, help="GRCh37")
    parser.add_argument("mafs", type=Path, nargs="+", help="annotated, on that build")
    arguments = parser.parse_args()
    report(arguments.mafs, arguments.fasta)


if __name__ == "__main__":
    main()
