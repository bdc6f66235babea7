"""Signs that a sample's calls are not what the model expects, and would mislead it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Floats, Floats32, Ints, Mask
from tumortracer_tools.features.calls.changes import UNPLACED, UNREADABLE
from tumortracer_tools.genome.builds import AUTOSOMES
from tumortracer_tools.genome.codons import Effect
from tumortracer_tools.genome.transcripts import POSITION_BITS, Transcripts

# Cancer genes hold 5% of coding sequence. With drivers they seldom hold a third of an exome's
# calls, and they hold most calls of any vendor's panel.
PANEL_SHARE = 0.7
PANEL_SHARE_OF_MANY, PANEL_MARGIN = 0.35, 5
# Half of inherited coding variants are silent, against a fifth to a third of somatic ones.
GERMLINE_SILENT_SHARE = 0.42
# A person has about 600 coding variants a megabase; few tumours have a sixth of that.
GERMLINE_PER_MEGABASE = 100
MIN_GERMLINE_CALLS = 30
# An exome's calls may miss a few chromosomes by chance, but not this many, this improbably.
MAX_SHARE_WITHOUT_CALLS, MIN_CHANCE_OF_GAPS, MIN_GENES_FOR_GAPS = 0.2, 1e-12, 20


def unusable_problems(by_reason: Mapping[str, list[int]]) -> dict[int, str]:
    """Samples that would pass for unmutated only because their records could not be used."""
    read = np.sum(list(by_reason.values()), axis=0)
    return {
        number: f"{lost} of {read[number]} records are {reason}"
        for reason in (UNPLACED, UNREADABLE)
        for number, lost in enumerate(by_reason[reason])
        if lost >= 3 and 2 * lost > read[number]
    }


def panel_problems(sample: Ints, on_panel: Mask, samples: int) -> dict[int, str]:
    """Samples whose calls look like a panel's. `sample` and `on_panel` describe each event."""
    total = np.bincount(sample, minlength=samples)
    inside = np.bincount(sample[on_panel], minlength=samples)
    enough = np.minimum(PANEL_SHARE * total, PANEL_SHARE_OF_MANY * total + PANEL_MARGIN)
    return {
        number: f"the calls look like a gene panel's ({inside[number]} of {total[number]} are in "
        "cancer genes); name the panel with --assay, or give --assay exome"
        for number in np.flatnonzero((total > 0) & (inside >= enough)).tolist()
    }


def gap_problems(sample: Ints, gene: Ints, genes: Transcripts, samples: int) -> dict[int, str]:
    """Exomes that were cut short, or are one shard of a scattered run. Calls cluster in genes,
    so it is the mutated genes that are counted.
    """
    chrom = np.zeros(len(genes.symbol), np.int64)
    chrom[genes.gene] = (genes.start >> POSITION_BITS).clip(max=len(AUTOSOMES))
    width = len(AUTOSOMES) + 1
    sample, gene = np.divmod(pd.unique(sample.astype(np.int64) * len(chrom) + gene), len(chrom))
    counts = np.bincount(sample * width + chrom[gene], minlength=samples * width)
    counts = counts.reshape(samples, width)[:, :-1]
    bases = np.bincount(chrom, genes.length)[:-1]
    lacking, total = (counts == 0) @ bases / bases.sum(), counts.sum(axis=1)
    is_partial = (lacking > MAX_SHARE_WITHOUT_CALLS) & (total >= MIN_GENES_FOR_GAPS)
    is_partial &= (1 - lacking).clip(0) ** total < MIN_CHANCE_OF_GAPS
    return {
        number: f"{total[number]} genes have calls, but none on chromosome "
        f"{', '.join(np.array(AUTOSOMES)[counts[number] == 0])}, as in a file that was cut short "
        "or split; give all the calls"
        for number in np.flatnonzero(is_partial).tolist()
    }


def germline_problems(
    events: pd.DataFrame, fraction: Floats32, megabases: Floats
) -> dict[int, str]:
    """`fraction` is each event's allele fraction in the tumour, NaN where it is not given."""
    sample = events["sample"].to_numpy()

    def count(which: Mask) -> Ints:
        return np.bincount(sample[which], minlength=len(megabases))

    total = np.bincount(sample, minlength=len(megabases))
    silent = count(events["effect"].to_numpy() == Effect.SILENT)
    measured, whole = count(np.isfinite(fraction)), count(fraction >= 0.9)
    inherited = whole + count(np.abs(fraction - 0.5) <= 0.15)
    # A pure cell line has such fractions too, but neither the numbers nor the silent share.
    by_fraction = (
        (measured >= MIN_GERMLINE_CALLS)
        & (inherited >= 0.7 * measured)
        & (whole >= 0.15 * measured)
        & ((total >= GERMLINE_PER_MEGABASE * megabases) | (silent >= 0.45 * total))
    )
    # Three standard errors, so that a small sample does not trip it by chance.
    by_silence = silent > GERMLINE_SILENT_SHARE * total + 1.5 * np.sqrt(total)
    by_silence &= total >= MIN_GERMLINE_CALLS
    problems = {}
    for number in np.flatnonzero(by_fraction | by_silence).tolist():
        if by_fraction[number]:
            count_text = f"{inherited[number]} of {measured[number]}"
            sign = f"{count_text} coding calls have an allele fraction near 0.5 or 1"
        else:
            sign = f"{silent[number]} of {total[number]} coding calls are silent"
        problems[number] = f"the calls look germline ({sign}); give filtered somatic calls"
    return problems
