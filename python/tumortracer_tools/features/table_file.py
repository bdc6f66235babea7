"""A feature table on disk: TSV, whose layout docs/outputs.md describes."""

import csv
import gzip
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, TextIO, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tumortracer_tools.arrays import Matrix
from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.text import open_text
from tumortracer_tools.formats.texts import Texts
from tumortracer_tools.genome.compression import SMALL, STREAM
from tumortracer_tools.kinds import FILE_KINDS
from tumortracer_tools.output import as_text, from_text, whole_file

from .assay import ASSAY_KINDS, Assay
from .names import GENE
from .options import PathLike
from .table import COLUMNS, DTYPES, TEXT_COLUMNS, FeatureTable, SampleInfo, stack

FORMAT_VERSION = 4  # 3 has no genome-wide rows, and 1 no matrix; no release wrote 2
MAX_ROWS = 1_000_000_000
_MAX_FACTS = 10_000_000  # rows without a value, which take more memory
_MAGIC = "#tumortracer-features"
_MATRIX = "#matrix"
_AS_ABOVE = ("info:as above", "")
_BY_RUN = "by=run"
_BLOCK_CHARACTERS = 32_000_000
_BLOCK_CELLS = 500_000
Facts = dict[str, list[tuple[str, str]]]


def write_table(table: FeatureTable, path: PathLike, by_run: bool = False) -> None:
    """Write `table`, gzipped if the name ends in .gz. `by_run` lets a later `run` remove it."""
    path = Path(path)
    with whole_file(path) as draft, draft.open("wb") as raw:
        zipped = path.suffix == ".gz"
        with gzip.GzipFile("", "wb", 1, raw, mtime=0) if zipped else raw as file:
            for block in _blocks(table, by_run):
                file.write(block.encode())


def _cell(text: str) -> str:
    if text.isprintable() and text[:1].isalnum():  # nearly all
        return text
    text = re.sub(r"[\t\n\r\0]", " ", text)
    return text if re.fullmatch(r"-\d+(\.\d+)?", text) else as_text(text)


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


def _without_repeats(facts: Facts) -> Facts:
    """Keep only the facts that differ from the sample above, lest they outweigh the values."""
    short = dict(facts)
    for (_, above), (name, below) in pairwise(facts.items()):
        if [key for key, _ in below] == list(dict(above)) and len(below) == len(above):
            short[name] = [_AS_ABOVE, *(fact for fact in below if fact not in above)]
    return short


def _with_repeats(facts: Facts) -> Facts:
    for above, name in pairwise(facts):
        if facts[name][0] == _AS_ABOVE:
            facts[name] = list(dict(facts[above] + facts[name][1:]).items())
    return facts


def _blocks(table: FeatureTable, by_run: bool) -> Iterator[str]:
    labels = _assay_labels(table)
    facts = {name: _facts(info, labels[info.assay]) for name, info in table.samples.items()}
    as_matrix = (
        table.kind == "expression"
        and bool(table.samples)
        and all(feature.startswith(GENE) for feature in table.features)
        and not any(table.rows["note"].cat.categories)
    )
    if as_matrix:
        facts = _without_repeats(facts)
    # The counts let a reader tell a cut file from a short one.
    count = sum(map(len, facts.values())) + (0 if as_matrix else len(table.rows))
    header = [_MAGIC, f"format={FORMAT_VERSION}", f"kind={table.kind}", f"rows={count}"]
    header += [f"matrix={len(table.features)}"] * as_matrix + [_BY_RUN] * by_run
    yield "\t".join(header) + "\n"
    for assay, label in labels.items():
        lists = [assay.genes, assay.partial_genes] if assay.partial_genes else [assay.genes]
        cells = [",".join(sorted(genes)) for genes in lists]
        yield "\t".join(["#assay", label, assay.kind, *cells]) + "\n"
    yield "\t".join(COLUMNS) + "\n"
    about = (
        "".join(f"{_cell(name)}\t{key}\t\t{text}\n" for key, text in items)
        for name, items in facts.items()
    )
    if as_matrix:
        yield from about
        yield from _matrix_lines(table)
    else:
        for texts in zip(about, _sample_lines(table), strict=True):
            yield from texts


def _number_cells(table: FeatureTable) -> Callable[[Matrix], NDArray[np.object_]]:
    """Each distinct value is formatted once; tens of millions are then only looked up."""
    values = np.sort(pd.unique(table.rows["value"].to_numpy()))
    texts = [np.format_float_positional(value + 0, trim="-") for value in values]
    cells = np.array([*texts, "NaN"], dtype=object)  # NaN sorts last
    return lambda numbers: cells[np.searchsorted(values, numbers)]


def _matrix_lines(table: FeatureTable) -> Iterator[str]:
    cells, samples = _number_cells(table), list(table.samples)
    yield "\t".join([_MATRIX, *map(_cell, samples)]) + "\n"
    matrix, step = table.matrix(samples, table.features).T, _genes_a_block(samples)
    for at in range(0, len(matrix), step):
        rows = zip(table.features[at:], cells(matrix[at : at + step]).tolist(), strict=False)
        yield "".join("\t".join([name.removeprefix(GENE), *texts]) + "\n" for name, texts in rows)


def _genes_a_block(samples: list[str]) -> int:
    return 1 + _BLOCK_CELLS // (1 + len(samples))


def _sample_lines(table: FeatureTable) -> Iterator[str]:
    rows, value_cells = table.rows, _number_cells(table)
    numbers = rows["value"].to_numpy()
    names, texts = (rows[column].cat.categories.tolist() for column in ("feature", "note"))
    feature_cells = np.array([f"\t{name}\t" for name in names], object)
    note_cells = np.array([f"\t{_cell(note)}\n" for note in texts], object)
    features, notes = table.codes("feature"), table.codes("note")
    for name, indices in zip(table.samples, table.rows_of(table.samples), strict=True):
        cells = np.empty((len(indices), 4), dtype=object)
        cells[:, 0] = _cell(name)
        cells[:, 1] = feature_cells[features[indices]]
        cells[:, 2] = value_cells(numbers[indices])
        cells[:, 3] = note_cells[notes[indices]]
        yield "".join(cells.ravel().tolist())


def is_from_run(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        cells = file.readline(1000).split()
    return cells[:1] == [_MAGIC.encode()] and _BY_RUN.encode() in cells


def read_table(path: PathLike) -> FeatureTable:
    path = Path(path)
    try:
        return _read(path)
    except KeyError as error:
        raise InputError(f"the feature table is damaged (it lacks {error})", path) from error
    except (ValueError, IndexError) as error:
        raise InputError(f"the feature table is damaged ({error})", path) from error


def _read(path: Path) -> FeatureTable:
    with open_text(path, limit=STREAM) as file:
        magic, *settings = file.readline(1000).rstrip().split("\t")
        if magic != _MAGIC:
            raise InputError(
                "is not a feature table; make one with call-to-features, cn-to-genes, "
                "expr-to-features or fusions-to-features",
                path,
            )
        header = dict(setting.partition("=")[::2] for setting in settings)
        if (version := int(header["format"])) not in (1, 3, FORMAT_VERSION):
            remedy = "upgrade tumortracer" if version > FORMAT_VERSION else "make the table again"
            raise InputError(f"has format version {version}; {remedy} to read it", path)
        if (kind := header["kind"]) not in FILE_KINDS:
            raise InputError(
                f"holds the unknown kind {kind!r}; upgrade tumortracer to read it", path
            )
        assays, size = {}, 0
        while (line := file.readline().rstrip("\r\n")).startswith("#assay\t"):
            SMALL.check(path, size := size + len(line))
            _, label, assay_kind, genes, partial = f"{line}\t".split("\t")[:5]
            assay_kind = ASSAY_KINDS[ASSAY_KINDS.index(assay_kind)]
            whole, in_part = (frozenset(filter(None, text.split(","))) for text in (genes, partial))
            assays[label] = Assay(from_text(label), cast("Any", assay_kind), whole, in_part)
        if line.split("\t") != COLUMNS:
            raise ValueError("its column header is missing")
        count, most = int(header["rows"]), _MAX_FACTS if "matrix" in header else MAX_ROWS
        if not 0 <= count <= most:
            raise InputError(f"is over the limit of {most:,} rows", path)
        if "matrix" not in header:
            rows, facts = _read_rows(file, count)
            return FeatureTable(kind, _sample_infos(facts, assays), rows)
        rows, facts = _read_rows(io.StringIO("".join(islice(file, count))), count)
        if len(rows) or len(facts) * int(header["matrix"]) > MAX_ROWS:
            raise ValueError("its first line does not fit its rows")
        names, values = _read_matrix(file, list(facts), int(header["matrix"]))
    samples = _sample_infos(_with_repeats(facts), assays)
    return FeatureTable.of_matrix(kind, samples, GENE.of(names), values)


def _read_matrix(file: TextIO, samples: list[str], expected: int) -> tuple[list[str], Matrix]:
    if list(map(from_text, file.readline().rstrip("\n").split("\t"))) != [_MATRIX, *samples]:
        raise ValueError("the header of its matrix does not name its samples")
    names: list[str] = []
    values, step = np.empty((expected, len(samples)), np.float32), _genes_a_block(samples)
    while lines := list(islice(file, min(step, expected - len(names)))):
        numbers = values[len(names) : len(names) + len(lines)]
        if not lines[-1].endswith("\n") or {line.count("\t") for line in lines} != {len(samples)}:
            raise ValueError("a row of its matrix lacks or exceeds a value for each sample")
        columns = range(1, len(samples) + 1)
        numbers[:] = np.loadtxt(lines, np.float32, None, "\t", usecols=columns, ndmin=2)
        if np.isinf(numbers).any():
            raise ValueError("a value is not a number")
        names += [line[: line.index("\t")] for line in lines]
    if len(set(names)) != expected or file.read(1):
        raise ValueError(f"its matrix lacks or exceeds the {expected} rows that it was saved with")
    return names, values.T


def _read_rows(file: TextIO, expected: int) -> tuple[pd.DataFrame, Facts]:
    parts = [pd.DataFrame(columns=COLUMNS).astype(DTYPES)]
    facts: Facts = {}
    count = fact_count = 0
    while text := file.read(_BLOCK_CHARACTERS) + file.readline(_BLOCK_CHARACTERS):
        if not text.endswith("\n"):
            raise ValueError("its last line is cut short")
        block = pd.read_csv(
            io.BytesIO(text.encode()),
            sep="\t",
            names=COLUMNS,
            # As a category, a column of names such as 001 would be read as numbers.
            dtype={"value": "float32"} | dict.fromkeys(TEXT_COLUMNS, "object"),
            keep_default_na=False,
            na_values={"value": [""]},
            quoting=csv.QUOTE_NONE,
            low_memory=False,
        )
        if (count := count + len(block)) > expected:
            raise ValueError(f"it has more than the {expected} rows that it was saved with")
        numbers = block["value"].to_numpy()
        is_number = np.isfinite(numbers)
        if (fact_count := fact_count + (~is_number).sum()) > _MAX_FACTS:
            raise ValueError(f"it is over the limit of {_MAX_FACTS:,} rows without a value")
        cells = {name: block[name].to_numpy() for name in TEXT_COLUMNS}
        for name, key, note in zip(*(column[~is_number] for column in cells.values()), strict=True):
            if not key.startswith(("info:", "input:")):
                raise ValueError("a value is missing or not a number")
            facts.setdefault(from_text(name), []).append((key, note))
        columns: dict[str, Any] = {
            name: Texts.of(texts[is_number]).reworded(from_text).categorical()
            for name, texts in cells.items()
        }
        parts.append(pd.DataFrame(columns | {"value": numbers[is_number]}))
    if count != expected:
        raise ValueError(f"it has {count} of the {expected} rows that it was saved with")
    rows = stack(parts)
    if unexplained := set(rows["sample"].cat.categories) - facts.keys():
        raise ValueError(f"sample {min(unexplained)!r} has no assay")
    return rows, facts


def _sample_infos(facts: Facts, assays: dict[str, Assay]) -> dict[str, SampleInfo]:
    return {
        name: SampleInfo(
            assay=assays[dict(items)["info:assay"]],
            build=dict(items).get("info:build"),
            problems=tuple(from_text(text) for key, text in items if key == "info:problem"),
            accounting={
                from_text(key.removeprefix("input:")): from_text(text)
                for key, text in items
                if key.startswith("input:")
            },
        )
        for name, items in facts.items()
    }
