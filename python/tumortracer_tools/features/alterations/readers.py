"""The files that hold a report's findings: typed text, a table, or FoundationOne's XML."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.names import UNMEASURED
from tumortracer_tools.formats.columns import key, spellings, vocabulary
from tumortracer_tools.formats.delimited import open_table
from tumortracer_tools.formats.header import first_lines
from tumortracer_tools.formats.rows import split
from tumortracer_tools.formats.sheets import is_unknown
from tumortracer_tools.formats.text import open_bytes, open_text
from tumortracer_tools.genome.compression import SMALL

from .phrases import Alteration, leading_gene, symbol
from .typed import read_lines, read_list

_COLUMNS = vocabulary("alterations") | {"sample": spellings("@sample_or_patient")}
TABLES = ("table", "MAF")  # the formats that may hold a cohort
ONLY_MUTATIONS = Alteration("", tuple((name, 1) for name in UNMEASURED.of(["segments", "fusions"])))
# A MAF's classes, by their first word, for a row without a protein change.
_CLASSES = {"splice": "splice", "nonsense": "nonsense", "frame": "frameshift"}
_CLASSES |= dict.fromkeys(("", "missense", "in", "nonstop", "translation"), "mutation")
_CLASSES |= dict.fromkeys(("silent", "intron", "3'utr", "5'utr", "3'flank", "igr", "rna"), "silent")


class Report(NamedTuple):
    format: str
    by_sample: dict[str, list[Alteration]]  # under "", if the file names no sample
    assay: str = ""  # if the format implies one
    problem: str = ""


def read_report(path: Path) -> Report:
    head = first_lines(path)
    if "".join(head).lstrip().startswith("<"):
        return _foundation(path)
    genes = set(map(key, _COLUMNS["gene"]))
    if any(genes & set(map(key, split(line, mark))) for line in head for mark in "\t,;"):
        return _table(path)
    with open_text(path) as file:
        lines = file.read().splitlines()
    try:
        found = list(read_lines(lines))
    except InputError as error:
        raise InputError(str(error), path) from error
    if not found:
        raise InputError("lists no alteration", path)
    return Report("typed text", {"": found})


def _table(path: Path) -> Report:
    naming = [name for names in _COLUMNS.values() for name in names]
    table = open_table(path, naming=naming, max_bytes=SMALL.size, max_rows=SMALL.rows)
    is_maf = table.has(_COLUMNS["protein"]) and not table.has(_COLUMNS["alteration"])
    fields = table.with_short_rows(1).fields(
        _COLUMNS, required=["gene", "protein" if is_maf else "alteration"]
    )
    rows = fields.frame().astype("str").reindex(columns=list(_COLUMNS), fill_value="")
    by_sample: dict[str, list[Alteration]] = {}
    known: dict[tuple[str, ...], list[Alteration]] = {}
    for line, (*cells, sample) in zip(rows.index, rows.to_numpy(object).tolist(), strict=True):
        if "sample" in fields.texts and not sample:
            raise InputError(f"line {line} has no sample name", path)
        try:
            if (row := tuple(cells)) not in known:
                known[row] = _row(*("" if cell in (".", "NA") else cell for cell in cells))
        except InputError as error:
            raise InputError(f"line {line}: {error}", path) from error
        by_sample.setdefault(" ".join(sample.split()), [ONLY_MUTATIONS] * is_maf).extend(known[row])
    if not by_sample:
        raise InputError("has a header but no rows", path)
    return Report(TABLES[is_maf], by_sample)


def _row(
    gene: str, alteration: str, protein: str, effect: str, partner: str, result: str
) -> list[Alteration]:
    """The parameters are the columns of data/formats/columns.toml, in its order."""
    word = effect.lower().partition("_")[0]
    if not (alteration or protein):
        is_promoter = word == "5'flank" and symbol(gene) == "TERT"
        alteration = (
            "promoter" if is_promoter else _CLASSES.get(word.replace("5'flank", "igr"), effect)
        )
    elif word == "splice":
        protein += " splice"
    if not gene:  # a sample with no finding, or a biomarker
        return [] if alteration == "mutation" else read_list(alteration)
    if symbol(partner) and not leading_gene(alteration.upper())[0]:
        gene = f"{gene}::{partner}" if symbol(gene) else partner
    heading = "vus" if result and read_list(f"TP53 mutation {result}")[0].is_vus else ""
    if result and not read_list(f"TP53 mutation {result}")[0].features:
        heading = "not detected"
    return read_list(f"{gene} {alteration} {protein}", heading)


def _foundation(path: Path) -> Report:
    """Only attributes are read, and a file that declares a DTD or entities is refused."""
    elements: list[tuple[str, dict[str, str]]] = []

    def refuse(*_: object) -> None:
        raise InputError("has a DOCTYPE, which no FoundationOne report has", path)

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = lambda tag, facts: elements.append((tag.split(":")[-1], facts))
    try:
        with open_bytes(path) as file:
            parser.ParseFile(file)
    except (expat.ExpatError, LookupError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"is not well-formed XML ({error})", path) from error
    reports = [facts for tag, facts in elements if tag == "variant-report"]
    if len(reports) != 1:
        raise InputError(
            f"has {len(reports)} of FoundationOne's variant-report elements, not one", path
        )
    try:
        found = [
            one for element in elements for text in _phrases(*element) for one in read_list(text)
        ]
    except InputError as error:
        raise InputError(str(error), path) from error
    failed = any(t == "quality-control" and f.get("status") == "Fail" for t, f in elements)
    name = " ".join(reports[0].get("specimen", "").split())
    return Report(
        "FoundationOne XML",
        {name: found},
        "FoundationOne",
        "the report failed the vendor's quality control" * failed,
    )


def _phrases(tag: str, facts: dict[str, str]) -> Iterator[str]:
    gene, status = facts.get("gene") or facts.get("targeted-gene", ""), facts.get("status", "")
    if tag == "short-variant":
        change = facts.get("protein-effect") or facts.get("cds-effect", "")
        is_other_promoter = change.startswith("promoter") and gene != "TERT"
        yield f"{gene} {'silent' if is_other_promoter else change} {'VUS' * (status == 'unknown')}"
    elif tag == "copy-number-alteration":
        yield f"{gene} {facts.get('type') or 'of no type'}"
    elif tag == "rearrangement":
        other = facts.get("other-gene", "")
        yield f"{gene}{f'::{other}' * bool(symbol(other) and not is_unknown(other))} rearrangement"
    elif tag == "microsatellite-instability":
        yield f"MSI {status}"
    elif tag == "tumor-mutation-burden":
        yield f"TMB {status if status == 'unknown' else facts.get('score') or status}"
