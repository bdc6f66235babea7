"""Calls in a table: a MAF, another tool's own, or any list of positions and alleles."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.columns import END, POSITION, Names, key
from tumortracer_tools.formats.delimited import MAX_POSITION, Table, TableFields, open_table
from tumortracer_tools.formats.numbers import MISSING
from tumortracer_tools.formats.rows import used
from tumortracer_tools.formats.texts import Texts
from tumortracer_tools.formats.vcf import verdicts
from tumortracer_tools.formats.vcf.allele import number
from tumortracer_tools.genome.builds import BUILD_WORD, chromosome

from . import records, table_layouts
from .annotations import annotated_effect, has_population_af, has_protein_change, is_frequency
from .records import UNNAMED, CallFile, Calls
from .table_layouts import MEASURES, NUMBERS, TEXTS, Layout
from .table_vcf import CopiedVcf
from .table_verdicts import DATABASE, dropped, first_reason, verdict_columns

_NEEDED = {
    "chromosome": TEXTS["contig"],
    "position": POSITION,
    "reference allele": TEXTS["ref"],
    "alternate allele": TEXTS["alt"],
}
_NAMING = [name for names in _NEEDED.values() for name in names]
# A first row of calls: a position, perhaps an end, the alleles, and what convert2annovar adds.
_FIRST_ROW = re.compile(
    r"\d+\t(?P<end>\d+\t)?[ACGTN-]+\t[ACGTN-]+(?P<more>\t(het|hom|unknown)(\t[\d.]*)*)?", re.I
)
_AS_WRITTEN = ("effect", "protein", "context")
_NO_NAME = ("__UNKNOWN__",)  # Funcotator's and Oncotator's
_NO_NORMAL = re.compile("pool|unmatched|tumou?r.?only|no.?normal", re.IGNORECASE)


def read(path: Path, tumor_column: str | None) -> CallFile:
    table, build = _open(path)
    layout = next(known for known in table_layouts.LAYOUTS if table.has(*known.sign))
    if verdicts.UNFILTERED_HEADER.search("".join(table.preamble)):
        raise InputError(verdicts.NEVER_FILTERED, path)
    copied = CopiedVcf.within(table)
    rows = _rows(table, layout, copied)
    position, ref, alt = layout.change(rows)
    texts = rows.texts
    fields: dict[str, Any] = {name: texts.get(name, "") for name in _AS_WRITTEN}
    fields["contig"] = texts["contig"].reworded(lambda name: name.removesuffix(".0"))  # by pandas
    fields |= _measures(rows, table, layout) | {"dropped": _dropped(rows, layout, path)}
    if copied:
        from_vcf = copied.fields(rows, tumor_column)
        reasons = Texts.of(from_vcf.pop("dropped"))
        fields |= {name: values for name, values in from_vcf.items() if np.isfinite(values).any()}
        fields["dropped"] = first_reason(fields["dropped"], reasons)
    if "context" in texts and layout is table_layouts.MUTECT:  # it writes the reference base as x
        fields["context"] = texts["context"].reworded(lambda text: text.replace("x", "N"))
    position = np.where(rows.numbers["position"] > 0, position, 0)
    calls = records.call_table(position, sample=_samples(rows, table), ref=ref, alt=alt, **fields)
    calls = records.with_stated_fractions(calls)
    return CallFile(
        path,
        layout.name,
        calls,
        calls.sample.distinct() or ([] if layout is table_layouts.MAF else [UNNAMED]),
        build_names=[build] if build else _build_names(rows, path),
        has_normal=_has_normal(rows, calls, table),
        part=records.part_by_content(calls) if layout is table_layouts.VARSCAN else None,
    )


def _open(path: Path) -> tuple[Table, str]:
    """The table, with a unique name for every column, and any build that its header names."""
    try:
        table = open_table(path, naming=_NAMING)
    except InputError as error:
        if "is not a table" not in str(error):
            raise
        raise InputError("is not a VCF, a BCF, a MAF or another table of calls", path) from error
    if chromosome(table.header[0]) and "".join(table.header[1:2]).isdecimal():
        table = _headerless(table)
    table, build = (table, "") if table.has(POSITION) else _without_build_words(table)
    if table.has("locus", "genotype") and not table.has(*_NEEDED.values()):
        raise InputError(
            "is a table of loci and genotypes, as Ion Reporter's are, and lacks a column each for "
            "chromosome, position and alleles; give the VCF of the same analysis",
            path,
        )
    for meaning, names in _NEEDED.items():
        if not table.has(names):
            raise InputError(
                f"is not a VCF, and as a table of calls it has no column for the {meaning}, such "
                f"as {names[0]} ({table.listing()})",
                path,
            )
    header = list(table.header)
    if table.keys[-1] == "otherinfo":  # older versions of ANNOVAR name only the first of these
        width = max(map(used, table.first_rows), default=0)
        header += [f"Otherinfo{number}" for number in range(2, width - len(header) + 2)]
    af_is_population = has_population_af(header)
    for index, name in enumerate(header):
        if is_frequency(name) or (af_is_population and key(name) == "af"):
            header[index] = f"population {index}"
        elif not key(name) or key(name) in table.keys[:index]:
            header[index] = f"column {index + 1}"
    rows = replace(table.rows, width=max(table.rows.width, len(header)))
    last_needed = max(table.find(*names) or 0 for names in _NEEDED.values())
    return Table(header, table.head, rows).with_short_rows(last_needed + 1), build


def _without_build_words(table: Table) -> tuple[Table, str]:
    """`Position (hg19)` is the position. A table may give two builds, and the first is used."""
    builds = (match[0] for name in table.header if (match := BUILD_WORD.search(name)))
    if not (build := next(builds, "")):
        return table, ""
    return replace(table, header=[name.replace(build, "") for name in table.header]), build


def _headerless(table: Table) -> Table:
    """Only positions and alleles can do without a header: other columns could be anything."""
    if row := _FIRST_ROW.fullmatch("\t".join(table.header[1:])):
        return table.headerless(["chr", "start", *["end"] * bool(row["end"]), "ref", "alt"])
    raise InputError(
        "has no header line; give a VCF with its #CHROM line, or name the columns, as in "
        "chromosome, position, ref, alt and sample",
        table.path,
    )


def _rows(table: Table, layout: Layout, copied: CopiedVcf | None) -> TableFields:
    texts: dict[str, Names | str] = {**TEXTS, **(copied.columns if copied else {})}
    # A VCF's column of genotypes may be headed TUMOR or SAMPLE too.
    keys = [name for n, name in enumerate(table.keys) if not (copied and n in copied.indices)]
    named = [name for name in map(key, TEXTS["sample"]) if name in keys]
    texts["sample"] = (*named, *filter(table_layouts.SAMPLE_LIKE.fullmatch, keys))
    if not texts["sample"]:
        texts["id"] = "id"
    texts |= verdict_columns(table)
    texts["effect"] = _annotation_column(table, TEXTS["effect"], annotated_effect)
    texts["protein"] = _annotation_column(table, TEXTS["protein"], has_protein_change)
    numbers: dict[str, Names | str] = {**NUMBERS, "tumor_fraction": _fraction_names(layout)}
    numbers |= {name: name for name in table.header if name.startswith("population ")}
    positions = {"position": layout.position}
    if layout is table_layouts.PLAIN:
        positions["end"] = END
    required = ("position", *layout.needs)
    rows = table.fields(texts, positions, loose_numbers=numbers, required=required)
    for name in ("sample", *layout.needs):
        if name in rows.texts and (blank := rows.texts[name].equals("")).any():
            column = table.header[table.column(*texts[name] if name == "sample" else [name])]
            line = rows.lines[blank][0]
            raise InputError(f"line {line} is cut short or has no {column}", table.path)
    for name in {"ref", "alt", "other_allele"}.intersection(rows.texts):
        rows.texts[name] = rows.texts[name].reworded(records.allele_or_blank)
    return rows


def _annotation_column(table: Table, names: Names, is_shown: Callable[[str], object]) -> Names:
    """Every annotator has its own name for it, so the first rows show which column it is."""
    if table.has(names):
        return names
    columns = zip(table.header, *table.first_rows, strict=False)
    counts = {
        name: sum(map(bool, map(is_shown, cells)))
        for name, *cells in columns
        if not DATABASE.search(key(name))
    }
    return tuple(sorted(filter(counts.get, counts), key=lambda name: -counts[name]))


def _fraction_names(layout: Layout) -> Names:
    ambiguous = MEASURES["ambiguous_fraction"] if layout is table_layouts.PLAIN else ()
    return NUMBERS["tumor_fraction"] + ambiguous


def _measures(rows: TableFields, table: Table, layout: Layout) -> dict[str, Any]:
    def column(name: str, most: float = MAX_POSITION) -> Any:
        if (values := rows.numbers.get(name)) is None:
            return np.nan
        return np.where((values >= 0) & (values <= most), values, np.nan)  # -1 is a MAF's unknown

    fields = {}
    for sample, names in ("tumor", _fraction_names(layout)), ("normal", NUMBERS["normal_fraction"]):
        reads, ref_reads = column(f"{sample}_reads"), column(f"{sample}_ref_reads")
        if (depths := rows.texts.get(f"{sample}_ad")) and np.isnan(reads).all():
            # A VCF's AD has the reference's reads before the variant's, and VarScan's has not.
            reads = depths.map(lambda text: number(text.split(",", 1)[-1]), float)
            before_comma = depths.map(lambda text: number(text.rpartition(",")[0]), float)
            ref_reads = np.fmax(ref_reads, before_comma)
        fields[f"{sample}_reads"], counted = reads, reads + ref_reads
        fields[f"{sample}_depth"] = np.where(np.isnan(counted), column(f"{sample}_depth"), counted)
        fields[f"{sample}_fraction"] = column(f"{sample}_fraction") / _scale(table, names)
    if frequencies := [
        column(name, most=1) for name in table.header if name.startswith("population ")
    ]:
        fields["population_frequency"] = np.fmax.reduce(frequencies)
    return fields


def _scale(table: Table, names: Names) -> int:
    """100 if only the header says percent. Cells with a % sign are scaled as they are read."""
    if (index := table.find(*names)) is None or any("%" in row[index] for row in table.first_rows):
        return 1
    return 100 if re.search("%|percent|pct", table.header[index], re.IGNORECASE) else 1


def _dropped(rows: TableFields, layout: Layout, path: Path) -> Texts:
    reasons = dropped(rows.texts)
    if layout is table_layouts.PLAIN and len(reasons) and reasons.map(bool).all():
        raise InputError(
            "has no call that passes its filter and status columns; one that passes has PASS or "
            "nothing as its filter",
            path,
        )
    if layout is table_layouts.VARSCAN:
        unproven = rows.texts["somatic_status"].reworded(
            lambda text: verdicts.NOT_SOMATIC * (text.lower() != "somatic")
        )
        reasons = first_reason(reasons, unproven)
    # A table of several regions lists each mutation for all of them.
    fraction = rows.numbers.get("tumor_fraction")
    if fraction is not None and "tumor_reads" not in rows.numbers and (fraction > 0).any():
        absent = Texts.repeated(verdicts.NOT_IN_TUMOR, len(reasons))
        reasons = reasons.where(reasons.map(bool) | (fraction != 0), absent)
    return reasons


def _samples(rows: TableFields, table: Table) -> Texts | str:
    if "sample" in rows.texts:
        return rows.texts["sample"].reworded(lambda name: UNNAMED if name in _NO_NAME else name)
    if "id" in rows.texts:
        # A variant's ID belongs to one position; a patient's does not.
        ids = rows.texts["id"].merged()
        has_id = ids.map(lambda text: text not in MISSING)
        positions = pd.Series(rows.numbers["position"][has_id]).groupby(ids.codes[has_id]).nunique()
        if len(positions) > 1 and positions.mean() >= 2:
            raise InputError(
                "may hold several tumours: if its column ID names them, rename it to sample; if "
                "not, remove it",
                table.path,
            )
    return UNNAMED


def _build_names(rows: TableFields, path: Path) -> list[str]:
    if "build" in rows.texts:
        names = rows.texts["build"].distinct()
        return [name for name in names if name not in (*MISSING, *_NO_NAME)]
    return re.findall(r"(hg\d\d)_multianno", path.name)


def _has_normal(rows: TableFields, calls: Calls, table: Table) -> bool | None:
    """True only if every sample shows one. A blank column of a MAF says nothing either way."""
    preamble = "".join(table.preamble)
    if re.search("^## ?tumor_sample=", preamble, re.MULTILINE):  # Funcotator copies Mutect2's
        return re.search("^## ?normal_sample=", preamble, re.MULTILINE) is not None
    shows = (calls.normal_depth > 0) | ~np.isnan(calls.normal_fraction)
    if normal := rows.texts.get("normal"):
        unmatched = normal.map(lambda name: bool(_NO_NORMAL.search(name)))
        if unmatched.any():
            return False if unmatched.all() else None
        unnamed = {*MISSING, *_NO_NAME, "NORMAL", "normal", "Normal", "none"}
        shows |= normal.map(lambda name: name not in unnamed)
    if not shows.any():
        return None
    return True if len(calls.sample[shows].distinct()) == len(calls.sample.distinct()) else None
