"""The 6 and 96 substitution classes, counted from calls or taken from a ready matrix."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Ints
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.assay import Assay
from tumortracer_tools.features.names import GENOME_SBS96, NONSYNONYMOUS, SBS6, SBS96
from tumortracer_tools.features.sample_names import are_related
from tumortracer_tools.features.table import FeatureTable, SampleInfo, combine
from tumortracer_tools.genome.consequences import is_substitution
from tumortracer_tools.genome.sequence import COMPLEMENT, LETTERS, UNKNOWN
from tumortracer_tools.genome.substitutions import CONTEXTS, SUBSTITUTIONS, by_substitution

from .readers.sbs96 import read_sbs96
from .rows import FeatureRows, as_frame, from_matrix

log = logging.getLogger(__name__)

ALONE = "calls"  # a key of the accounting, where a sample has a spectrum and no calls
_MOST_SNVS_A_CODING_CALL, _SPARE_CALLS = 600, 2  # a genome has about 150 for each
# Without calls, nothing else tells an exome's spectrum from that of a childhood brain tumour.
_FEWEST_ALONE = 500
_LIKE_AN_EXOME = "a spectrum of only {} SNVs may be an exome's; give the variants themselves"
_KINDS = np.zeros((4, 4), np.int64)  # old and new base to its index in SUBSTITUTIONS
for _number, _kind in enumerate(SUBSTITUTIONS):
    _KINDS[LETTERS.index(_kind[0]), LETTERS.index(_kind[2])] = _number


def count_classes(changes: pd.DataFrame, samples: int) -> tuple[Ints, Ints]:
    """Samples by SBS6 over every substitution, and by SBS96 over those with both flanks known."""
    single = is_substitution(changes)
    left, ref, right, alt, sample = (
        changes[name].to_numpy()[single] for name in ("left", "ref", "right", "alt", "sample")
    )
    purine = (ref == LETTERS.index("A")) | (ref == LETTERS.index("G"))
    left, ref, right, alt = (
        np.where(purine, COMPLEMENT[opposite], base)
        for base, opposite in ((left, right), (ref, ref), (right, left), (alt, alt))
    )
    six = sample.astype(np.int64) * len(SUBSTITUTIONS) + _KINDS[ref, alt]
    known = (left != UNKNOWN) & (right != UNKNOWN)
    return (
        np.bincount(six, minlength=samples * 6).reshape(samples, 6),
        np.bincount((six * 16 + left * 4 + right)[known], minlength=samples * 96).reshape(-1, 96),
    )


def spectrum_rows(six: Ints, ninety_six: Ints) -> list[FeatureRows]:
    return [
        from_matrix(six, SBS6.of(SUBSTITUTIONS)),
        from_matrix(ninety_six, SBS96.of(CONTEXTS)),
    ]


def with_matrix(
    table: FeatureTable,
    path: Path,
    listed: Mapping[str, Assay] | None,
    assay: Assay,
    is_batch: bool = False,
) -> FeatureTable:
    """Replace the table's spectra with the matrix's, and add the samples that have no calls.

    A genome's is the spectrum of all its calls, so that of its coding calls stays.
    Only the samples in `listed` are added, with their assays; if it is None, all are, with `assay`.
    """
    matrix = read_sbs96(path)
    named = list(listed or table.samples)
    # A batch may be one of several, so the matrix's only sample may be another batch's.
    if len(matrix) == len(named) == 1 and (not is_batch or are_related(matrix.index[0], named[0])):
        matrix.index = pd.Index(named)
    if named and matrix.index.intersection(named).empty:
        raise InputError(
            f"has no sample of the calls: it has {matrix.index[0]!r}, they have {named[0]!r}", path
        )
    if absent := [name for name in named if name not in matrix.index and name not in table.samples]:
        log.warning(
            "Samples with neither calls nor a spectrum: %d, such as %r.", len(absent), absent[0]
        )
    if listed is not None:
        matrix = matrix[matrix.index.isin(listed)]
    totals = matrix.sum(axis=1).astype(int).to_dict()
    burdens = table.matrix(list(table.samples), [NONSYNONYMOUS], 0)[:, 0]
    infos = {
        name: _noted(_checked(info, burden, totals.get(name, 0)), totals.get(name))
        for (name, info), burden in zip(table.samples.items(), burdens, strict=True)
    }
    for name in matrix.index:
        known = table.samples.get(name)
        # No record at all beside a counted spectrum means that the calls were not given.
        if known is None or (known.accounting.get("records read") == "0" and totals[name]):
            sample_assay = known.assay if known else (listed or {}).get(name, assay)
            is_doubtful = sample_assay.kind == "genome" and totals[name] < _FEWEST_ALONE
            problems = (_LIKE_AN_EXOME.format(totals[name]),) * is_doubtful
            alone = SampleInfo(sample_assay, None, problems, {ALONE: "spectrum only"})
            infos[name] = _noted(alone, totals[name])

    counts = matrix.to_numpy(np.int64)
    genomes = [name for name, info in infos.items() if info.assay.kind == "genome"]
    is_genome = matrix.index.isin(genomes)[:, None]
    families = spectrum_rows(by_substitution(counts) * ~is_genome, counts * ~is_genome)
    families.append(from_matrix(counts * is_genome, GENOME_SBS96.of(CONTEXTS)))
    called = table.select(name for name in infos if ALONE not in infos[name].accounting)
    is_replaced = np.where(
        called.positions("sample", genomes) >= 0,
        called.in_family(GENOME_SBS96) & (called.positions("sample", list(matrix.index)) >= 0),
        called.in_family("sbs"),
    )
    added = FeatureTable("calls", {}, as_frame(families, list(matrix.index)))
    return combine([FeatureTable("calls", infos, called.rows[~is_replaced]), added])


def _checked(info: SampleInfo, burden: float, snvs: int) -> SampleInfo:
    """A list of drivers would pass for a genome with next to no passengers."""
    if info.assay.kind != "genome" or (burden + _SPARE_CALLS) * _MOST_SNVS_A_CODING_CALL >= snvs:
        return info
    problem = (
        f"{burden:.0f} protein-changing calls are too few for a genome of {snvs} SNVs; give all "
        "its calls, or the spectrum alone"
    )
    return replace(info, problems=(*info.problems, problem))


def _noted(info: SampleInfo, total: int | None) -> SampleInfo:
    stale = "" if info.assay.kind == "genome" else "contexts known"
    facts = {key: text for key, text in info.accounting.items() if key != stale}
    facts["spectrum"] = "not in the matrix" if total is None else f"{total} SNVs from the matrix"
    return replace(info, accounting=facts)
