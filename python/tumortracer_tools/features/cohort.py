"""Feature tables of every kind, joined on sample name."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias, Unpack

import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.kinds import FILE_KINDS, KINDS, Kind

from .clinical.context import Context, context_of_options, read_context
from .expression.sex_check import with_sex_check
from .frames import PathOrFrame, as_file
from .names import DENSITY, GENOME_SBS96
from .options import Clinical, PathLike
from .table import COLUMNS, DTYPES, FeatureTable, SampleInfo, combine, rows_where
from .table_file import read_table

log = logging.getLogger(__name__)

Features: TypeAlias = "Cohort | FeatureTable | PathLike | Iterable[Features]"
_NOTHING_KNOWN = Context()
_NO_ROWS = pd.DataFrame(columns=COLUMNS).astype(DTYPES)
_AMONG_CALLS: dict[Kind, str] = {"genome_spectrum": GENOME_SBS96, "density": DENSITY}


@dataclass(frozen=True, repr=False)
class Cohort:
    samples: Sequence[str]
    tables: Mapping[Kind, FeatureTable]  # every kind, empty where no sample has it
    sex: Mapping[str, str] = field(default_factory=dict)  # "female" or "male", where known
    context: Mapping[str, Context] = field(default_factory=dict)  # of every sample

    def __post_init__(self) -> None:
        # `sex` overrides each context, so a caller can hide a sex by changing `sex` alone.
        context = {}
        for name in self.samples:
            known, sex = self.context.get(name, _NOTHING_KNOWN), self.sex.get(name)
            context[name] = known if known.sex == sex else replace(known, sex=sex)
        object.__setattr__(self, "context", context)

    def __repr__(self) -> str:
        counts = [f"{kind}={len(t.samples)}" for kind, t in self.tables.items() if t.samples]
        return f"Cohort({', '.join([f'samples={len(self.samples)}', *counts])})"

    @classmethod
    def of(cls, tables: Sequence[FeatureTable], sex: Mapping[str, str] | None = None) -> "Cohort":
        joined: dict[Kind, FeatureTable] = {}
        for kind in KINDS:
            parts = [table for table in tables if table.kind == kind]
            if kind in _AMONG_CALLS:
                parts += _taken_from(joined["calls"], kind, {n for t in parts for n in t.samples})
            joined[kind] = combine(parts or [FeatureTable(kind, {}, _NO_ROWS)])
        samples = sorted({name for table in tables for name in table.samples})
        return cls(samples, joined, sex or {})

    def info(self, sample: str) -> dict[Kind, SampleInfo]:
        """The inputs that this sample has."""
        return {k: t.samples[sample] for k, t in self.tables.items() if sample in t.samples}

    def select(self, samples: Iterable[str]) -> "Cohort":
        kept = list(samples)
        tables = {kind: table.select(kept) for kind, table in self.tables.items()}
        return replace(self, samples=kept, tables=tables)

    def only(self, *kinds: Kind) -> "Cohort":
        """The same samples with the other kinds of input hidden."""
        tables = {k: t if k in kinds else t.select([]) for k, t in self.tables.items()}
        return replace(self, tables=tables)

    def without_problems(self) -> "Cohort":
        """The same samples, with every input hidden that was marked as unusable."""
        tables = dict(self.tables)
        for kind, table in self.tables.items():
            usable = [name for name, info in table.samples.items() if not info.problems]
            if len(usable) < len(table.samples):
                tables[kind] = table.select(usable)
        return replace(self, tables=tables)


def _taken_from(calls: FeatureTable, kind: Kind, present: set[str]) -> list[FeatureTable]:
    """The genomes' rows of this kind, if there are any, but for the samples that are `present`."""
    genomes = {name: info for name, info in calls.samples.items() if info.assay.kind == "genome"}
    if not (names := [n for n, info in genomes.items() if not (n in present or info.problems)]):
        return []
    is_wanted = calls.in_family(_AMONG_CALLS[kind]) & (calls.positions("sample", names) >= 0)
    rows = rows_where(calls.rows, is_wanted)
    infos = {n: SampleInfo(genomes[n].assay, genomes[n].build) for n in rows["sample"].unique()}
    return [FeatureTable(kind, infos, rows)] if infos else []


def as_cohort(
    features: Features, *sheets: PathOrFrame | None, **clinical: Unpack[Clinical]
) -> Cohort:
    """Join cohorts, feature tables and their files on sample name, and add what is known of them.

    The sample sheets and the `clinical` options, which are for a single sample, must agree with
    each other. They replace what a cohort knew.
    """
    parts = list(_parts(features))
    cohorts = [part for part in parts if isinstance(part, Cohort)]
    if len(parts) == len(cohorts) == 1:
        cohort = cohorts[0]
    else:
        tables = [part for part in parts if isinstance(part, FeatureTable)]
        cohort = Cohort.of(
            tables + [table for joined in cohorts for table in joined.tables.values()]
        )
        _warn_of_unjoined(cohort)
    if not cohort.samples:
        raise InputError("the input has no samples")
    context: dict[str, Context] = {}
    for joined in cohorts:
        context = _updated(context, joined.context)
    context = _updated(context, _stated(cohort.samples, sheets, context_of_options(**clinical)))
    known = {name: facts.sex for name, facts in context.items() if facts.sex}
    checked = with_sex_check(cohort.tables["expression"], known)
    return Cohort(cohort.samples, {**cohort.tables, "expression": checked}, known, context)


def _parts(features: Features) -> Iterator[Cohort | FeatureTable]:
    if isinstance(features, Cohort | FeatureTable):
        yield features
    elif isinstance(features, str | os.PathLike):
        yield read_table(Path(features))
    elif isinstance(features, Iterable) and not isinstance(features, pd.DataFrame):
        for part in features:
            yield from _parts(part)
    else:
        raise InputError(
            "features must come from featurize or be paths of feature tables, not "
            f"{type(features).__name__}"
        )


def _warn_of_unjoined(cohort: Cohort) -> None:
    named = {
        kind: table.samples.keys()
        for kind, table in cohort.tables.items()
        if table.samples and kind in FILE_KINDS
    }
    if len(named) > 1 and sum(map(len, named.values())) == len(set().union(*named.values())):
        examples = ", ".join(f"{next(iter(names))!r} in {kind}" for kind, names in named.items())
        log.warning("No sample name is in two kinds of input (%s), so none were joined.", examples)


def _stated(
    names: Sequence[str], sheets: Iterable[PathOrFrame | None], options: Context
) -> dict[str, Context]:
    context: dict[str, Context] = {}
    for listed in (_listed(names, sheet) for sheet in sheets if sheet is not None):
        for name in filter(context.__contains__, listed):
            if fact := context[name].contradiction(listed[name]):
                raise InputError(f"the two sheets disagree on the {fact} of sample {name!r}")
        context = _updated(context, listed)
    if not (facts := list(options.stated())):
        return context
    if len(names) > 1:
        raise InputError(
            f"{_flag(facts[0])} is for one sample, but the input has {len(names)}, such as "
            f"{names[0]!r} and {names[1]!r}; give a sheet with --samples"
        )
    if fact := options.contradiction(context.get(names[0], _NOTHING_KNOWN)):
        raise InputError(f"the sheet gives the sample another {fact} than {_flag(fact)} does")
    return _updated(context, {names[0]: options})


def _flag(fact: str) -> str:
    return "--" + fact.replace("_", "-")


def _listed(names: Sequence[str], sheet: PathOrFrame) -> dict[str, Context]:
    with as_file(sheet, "samples") as path:
        listed = read_context(path)
        if not (context := {name: listed[name] for name in names if name in listed}):
            raise InputError(f"names none of the samples, such as {names[0]!r}", path)
    if unlisted := [name for name in names if name not in listed]:
        log.warning(
            "The sample sheet says nothing of %d of the %d samples, such as %r.",
            *(len(unlisted), len(names), unlisted[0]),
        )
    return context


def _updated(old: Mapping[str, Context], new: Mapping[str, Context]) -> dict[str, Context]:
    return {**old, **{n: old[n].updated(facts) if n in old else facts for n, facts in new.items()}}
