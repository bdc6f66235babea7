"""A VCF's columns inside a table. ANNOVAR copies them there, with the calls that they reject."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import Table, TableFields
from tumortracer_tools.formats.vcf import verdicts
from tumortracer_tools.formats.vcf.allele import Allele, info_fields, number, sample_fields
from tumortracer_tools.formats.vcf.callers import OTHER, by_marks
from tumortracer_tools.formats.vcf.columns import unknown_tumor

from . import records
from .records import allele_fraction, looks_somatic

# CHROM to INFO, and then FORMAT with its samples, in a row whose cells are joined by tabs.
_SITE = re.compile(
    r"(?<![^\t])[^\t]+\t\d+\t[^\t]*\t[ACGTN]+\t[ACGTN*,]+\t[\d.e+]*\t[^\t]*\t"
    r"(\.|[^\t]*=[^\t]*|[A-Z_;]+)(?![^\t])"
    r"(?P<samples>\t[A-Z]\w*(:\w+)*(\t[\d.][\d./|,]*(:[^\t]*)?(?![^\t]))+)?"
)
_MEASURES = [name for name in records.FIELDS if name.startswith(("tumor_", "normal_"))]


@dataclass(frozen=True)
class CopiedVcf:
    table: Table
    indices: range  # the table's columns that hold it; old ANNOVAR's CSV has all in one
    cells: slice  # REF to the last sample, once those are split at tabs

    @classmethod
    def within(cls, table: Table) -> "CopiedVcf | None":
        is_named = any(name.startswith("otherinfo") or name == "info" for name in table.keys)
        for row in table.rows_at_top(100 if is_named else 3):
            line = "\t".join(row := row[: len(table.header)])
            site = _SITE.search(line) if is_named or "\tGT" in line else None
            if site and (is_named or site["samples"]):
                first, last = (line.count("\t", 0, end) for end in site.span())
                column_of = [at for at, cell in enumerate(row) for _ in cell.split("\t")]
                start = column_of.index(column_of[first + 3])
                indices = range(column_of[first + 3], column_of[last] + 1)
                return cls(table, indices, slice(first + 3 - start, last + 1 - start))
        return None

    @property
    def columns(self) -> dict[str, str]:
        return {f"vcf {index}": self.table.header[index] for index in self.indices}

    def fields(self, rows: TableFields, asked: str | None) -> dict[str, Any]:
        """The reason and the reads of each row, as columns of a call table."""
        names = [self.table.header[index] for index in self.indices]
        if len(names) < (count := self.cells.stop - self.cells.start):
            names = [f"{names[-1]} {at + 1}" for at in range(self.cells.start, self.cells.stop)]
        names = names[6:count]
        if asked in names:
            return self._with_tumor(rows, names.index(asked))
        if len(names) < 2:
            return self._with_tumor(rows, 0)
        # The table has lost the samples' names, so only the reads can tell a pair apart.
        for tumor in range(2 if len(names) == 2 else 0):
            fields = self._with_tumor(rows, tumor)
            calls = records.call_table(rows.lines, **fields).passed()
            if np.isfinite(allele_fraction(calls)).any() and looks_somatic(calls):
                return fields
        raise unknown_tumor(names, self.table.path)

    def _with_tumor(self, rows: TableFields, tumor: int) -> dict[str, Any]:
        reasons, reads = [], []
        columns = (rows.texts[name].cells() for name in ("alt", *self.columns))
        for line, alt, *parts in zip(rows.lines, *columns, strict=True):
            cells = "\t".join(parts).split("\t")[self.cells]
            if len(cells) < self.cells.stop - self.cells.start:
                raise InputError(f"line {line} lacks some of its VCF's columns", self.table.path)
            ref, alts, quality, filters, text, *rest = cells
            info, alleles = info_fields(text), [ref, *alts.split(",")]
            if filters == "." and "TLOD" in info:
                raise InputError(verdicts.NEVER_FILTERED, self.table.path)
            samples = [sample_fields(rest[0], cell) for cell in rest[1:]] or [{}]
            normal = samples[1 - tumor] if len(samples) == 2 else {}
            index = _number_of(alt, alleles)
            allele = Allele(index, alleles, number(quality), info, samples[tumor], normal)
            reasons.append(verdicts.by_filter(filters) or by_marks(allele) or OTHER.rejects(allele))
            reads.append((*allele.reads(allele.tumor if rest else info), *allele.reads(normal)))
        return {"dropped": reasons, **dict(zip(_MEASURES, zip(*reads, strict=True), strict=True))}


def _number_of(alt: str, alleles: list[str]) -> int:
    """Which ALT a row is about; the row leaves out an indel's anchor and shared end."""
    ref, numbers = alleles[0], range(1, len(alleles))
    spellings = {n: (alleles[n], alleles[n][1 : 1 + len(alleles[n]) - len(ref)]) for n in numbers}
    return next((n for n in numbers if alt.strip("-") in spellings[n]), 1)
