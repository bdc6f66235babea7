"""A feature table on disk: long TSV, whose layout docs/features.md describes."""

import csv
import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast, get_args, get_type_hints

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.assay import Assay
from tumortracer_tools.features.table import (
    COLUMNS,
    KINDS,
    TEXT_COLUMNS,
    FeatureTable,
    SampleInfo,
)
from tumortracer_tools.formats.text import open_text
from tumortracer_tools.output import as_text, from_text, whole_file

FORMAT_VERSION = 1
_MAGIC = "#tumortracer-features"
_ASSAY_KINDS = get_args(get_type_hints(Assay)["kind"])


def write_table(table: FeatureTable, path: Path) -> None:
    """Write `table`, gzipped if the name ends in .gz."""
    with whole_file(path) as draft, draft.open("wb") as raw:
        zipped = path.suffix == ".gz"
        with gzip.GzipFile("", "wb", 1, raw, mtime=0) if zipped else raw as file:
            for block in _blocks(table):
                file.write(block.encode())


def _cell(text: str) -> str:
    return as_text(text.translate({9: " ", 10: " ", 13: " "}))


def _assay_labels(table: FeatureTable) -> dict[Assay, str]:
    """Two users' panels may share a file name, so a label gains a number where it must."""
    labels: dict[Assay, str] = {}
    for assay in dict.fromkeys(info.assay for info in table.samples.values()):
        label = _cell(assay.name)
        labels[assay] = f"{label} ({len(labels) + 1})" if label in labels.values() else label
    return labels


def _facts(info: SampleInfo, assay_label: str) -> list[tuple[str, str]]:
    facts = [("info:assay", assay_label)]
    if info.build:
        facts.append(("info:build", info.build))
    facts += [("info:problem", _cell(problem)) for problem in info.problems]
    return facts + [(f"input:{_cell(key)}", _cell(text)) for key, text in info.accounting.items()]


def _blocks(table: FeatureTable) -> Iterator[str]:
    labels = _assay_labels(table)
    facts = {name: _facts(info, labels[info.assay]) for name, info in table.samples.items()}
    rows = table.rows
    # The row count lets a reader tell a cut file from a short one.
    count = len(rows) + sum(map(len, facts.values()))
    yield f"{_MAGIC}\tformat={FORMAT_VERSION}\tkind={table.kind}\trows={count}\n"
    for assay, label in labels.items():
        yield f"#assay\t{label}\t{assay.kind}\t{','.join(sorted(assay.genes))}\n"
    yield "\t".join(COLUMNS) + "\n"

    # Each distinct cell is formatted once; tens of millions of rows are then only joined.
    value_codes, values = pd.factorize(rows["value"].to_numpy())
    columns = [
        (rows["feature"].cat.codes, [f"\t{name}\t" for name in rows["feature"].cat.categories]),
        (value_codes, [np.format_float_positional(value + 0, trim="-") for value in values]),
        (rows["note"].cat.codes, [f"\t{_cell(note)}\n" for note in rows["note"].cat.categories]),
    ]
    lookups = [(np.asarray(codes), np.array(cells, dtype=object)) for codes, cells in columns]
    owner = table.positions("sample", list(facts))
    order = np.argsort(owner, kind="stable")
    ends = np.cumsum(np.bincount(owner, minlength=len(facts)))
    for name, own in zip(facts, np.split(order, ends[:-1]), strict=False):
        sample = _cell(name)
        yield "".join(f"{sample}\t{key}\t\t{text}\n" for key, text in facts[name])
        cells = np.empty((len(own), 4), dtype=object)
        cells[:, 0] = sample
        for place, (codes, texts) in enumerate(lookups, start=1):
            cells[:, place] = texts[codes[own]]
        yield "".join(cells.ravel().tolist())


def read_table(path: Path) -> FeatureTable:
    try:
        return _read(path)
    except (ValueError, KeyError, IndexError, EOFError, zlib.error) as error:
        raise InputError(f"the feature table is damaged ({error})", path) from error


def _read(path: Path) -> FeatureTable:
    with open_text(path) as file:
        magic, *settings = file.readline(1000).rstrip().split("\t")
        if magic != _MAGIC:
            raise InputError(
                "is not a feature table; make one with call-to-features, cn-to-genes or "
                "expr-to-features",
                path,
            )
        header = dict(setting.split("=") for setting in settings)
        if int(header["format"]) > FORMAT_VERSION:
            raise InputError(
                f"has format version {header['format']}; upgrade tumortracer to read it", path
            )
        kind = KINDS[KINDS.index(cast("Any", header["kind"]))]
        assays = {}
        while (line := file.readline().rstrip("\r\n")).startswith("#assay\t"):
            _, label, assay_kind, genes = line.split("\t")
            assay_kind = _ASSAY_KINDS[_ASSAY_KINDS.index(assay_kind)]
            symbols = frozenset(filter(None, genes.split(",")))
            assays[label] = Assay(from_text(label), cast("Any", assay_kind), symbols)
        if line.split("\t") != COLUMNS:
            raise ValueError("its column header is missing")
        rows = pd.read_csv(
            file,
            sep="\t",
            names=COLUMNS,
            dtype={"value": "float32"} | dict.fromkeys(TEXT_COLUMNS, "category"),
            keep_default_na=False,
            na_values={"value": [""]},
            quoting=csv.QUOTE_NONE,
        )
    if len(rows) != int(header["rows"]):
        raise ValueError(f"it has {len(rows)} of the {header['rows']} rows that it was saved with")
    rows["sample"] = rows["sample"].cat.rename_categories(from_text)
    features = rows["feature"].cat
    is_fact = np.array([name.startswith(("info:", "input:")) for name in features.categories], bool)
    is_fact = is_fact[features.codes.to_numpy()]
    samples = _sample_infos(rows[is_fact], assays)
    rows = rows[~is_fact]
    if not np.isfinite(rows["value"]).all():
        raise ValueError("a value is missing or not a number")
    return FeatureTable(kind, samples, rows)


def _sample_infos(rows: pd.DataFrame, assays: dict[str, Assay]) -> dict[str, SampleInfo]:
    facts: dict[str, list[tuple[str, str]]] = {name: [] for name in rows["sample"].unique()}
    for name, key, text in zip(*(rows[column].tolist() for column in TEXT_COLUMNS), strict=True):
        facts[name].append((key, text))
    if unexplained := set(rows["sample"].cat.categories) - facts.keys():
        raise ValueError(f"sample {min(unexplained)!r} has no assay")
    return {
        name: SampleInfo(
            assay=assays[dict(own)["info:assay"]],
            build=dict(own).get("info:build"),
            problems=tuple(from_text(text) for key, text in own if key == "info:problem"),
            accounting={
                key.removeprefix("input:"): from_text(text)
                for key, text in own
                if key.startswith("input:")
            },
        )
        for name, own in facts.items()
    }
