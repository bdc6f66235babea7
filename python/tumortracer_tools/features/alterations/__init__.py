"""`alterations-to-features`: the findings of a printed report to a feature table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.features import batch, names
from tumortracer_tools.features.assay import Assay
from tumortracer_tools.features.assay_file import load_assay
from tumortracer_tools.features.options import DEFAULT_OPTIONS, FeatureOptions, Paths, as_paths
from tumortracer_tools.features.table import COLUMNS, FeatureTable, SampleInfo, combine
from tumortracer_tools.formats.delimited import sample_named_after

from .phrases import Alteration
from .readers import TABLES, read_report

READ, NO_FINDING = "read as", "no finding"  # keys of the accounting
_COUNTED = (names.GENE, names.TRUNCATING)
_NO_ASSAY = (
    "a report does not list the genes that were normal; give --assay with the panel's name, "
    "a file of its genes, or genome"
)


def alterations_to_features(
    paths: Paths = (), options: FeatureOptions = DEFAULT_OPTIONS
) -> FeatureTable:
    paths = as_paths(paths)
    batch.check_inputs(paths, options)
    read, assay_named = batch.remembering_last(read_report), cache(load_assay)
    listed = batch.sample_assays(options.samples, options.build) if options.samples else {}
    entries = batch.read_files_sheet(options.files, "alterations") if options.files else []
    cohort = listed.keys() | {entry.sample for entry in entries}

    def convert(path: Path, sample: str | None, assay: str | None) -> FeatureTable:
        report = read(path)
        found = {name or sample_named_after(path): said for name, said in report.by_sample.items()}
        if (
            sample
            and report.format in TABLES
            and batch.is_left_out(sample, report.by_sample, cohort)
        ):
            found = {sample: []}
        elif sample and (len(found) == 1 or sample in found):
            found = {sample: found[sample if sample in found else next(iter(found))]}
        elif len(found) > 1 and len(paths) == 1 and not listed.keys().isdisjoint(found):
            found = {name: [] for name in listed} | found  # these have no finding
        infos = {}
        for name in found:
            text = assay or (None if listed.get(name) else options.assay or report.assay)
            measured = assay_named(text, options.build) if text else listed.get(name)
            if measured is None and (name in listed or not listed):
                raise InputError(_NO_ASSAY, path)
            problems = (report.problem,) * bool(report.problem)
            unlisted = Assay("not stated", "genome")  # the sheet leaves this sample out
            infos[name] = SampleInfo(
                measured or unlisted, None, problems, {"format": report.format}
            )
        return batch.with_name(as_table(found, infos), sample)

    if options.files:
        return batch.run_batch(
            "alterations",
            options.files,
            lambda entry: convert(entry.paths[0], entry.sample, entry.assay),
            options.keep_going,
        )
    return combine([convert(path, options.sample, None) for path in paths])


def as_table(
    by_sample: Mapping[str, Sequence[Alteration]], infos: Mapping[str, SampleInfo]
) -> FeatureTable:
    rows, noted = [], {}
    for sample, said in by_sample.items():
        found = list(dict.fromkeys(said))
        values: dict[str, tuple[float, str]] = {}
        for words, features, *_ in found:
            for name, value in features:
                earlier, note = values.get(name, (0, words))
                if name.startswith(_COUNTED):
                    value += earlier
                elif name.startswith(names.CALL) and earlier * value > 0:
                    value, note = max((earlier, note), (value, words), key=lambda v: abs(v[0]))
                elif name in values and value != earlier:
                    raise InputError(f"sample {sample!r} has both {note!r} and {words!r}")
                values[name] = value, note
        doubtful = Counter(one.gene for one in found if one.is_vus and one.features)
        values |= {names.VUS + gene: (count, "") for gene, count in doubtful.items()}
        rows += [(sample, name, *values[name]) for name in sorted(values)]
        read = [one.words + " (VUS)" * one.is_vus for one in found if one.features and one.words]
        others = "; ".join(one.words for one in found if not one.features)
        account = {"records read": str(sum(bool(one.words) for one in found))}
        account |= {READ: "; ".join(read) or "none found"} | (
            {NO_FINDING: others} if others else {}
        )
        noted[sample] = infos[sample].noting(account)
    return FeatureTable.of("alterations", noted, pd.DataFrame(rows, columns=COLUMNS))
