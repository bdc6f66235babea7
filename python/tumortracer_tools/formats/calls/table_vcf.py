"""A VCF's columns inside a table. ANNOVAR copies them there, with the calls that they reject."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.calls import records, verdicts
from tumortracer_tools.formats.calls.vcf_allele import Allele, info_fields, number, sample_fields
from tumortracer_tools.formats.calls.vcf_callers import OTHER, by_marks
from tumortracer_tools.formats.calls.vcf_columns import looks_somatic, unknown_tumor
from tumortracer_tools.formats.delimited import Fields, Table

# CHROM to INFO, and then FORMAT with its samples, in a row whose cells are joined by tabs.
_SITE = re.compile(
    r"(?<![^\t])[^\t]+\t\d+\t[^\t]*\t[ACGTN]+\t[ACGTN*,]+\t[\d.e+]*\t[^\t]*\t"
    r"(\.|[^\t]*=[^\t]*|[A-Z_;]+)(?![^\t])"
    r"(?P<samples>\t[A-Z]\w*(:\w+)*(\t[\d.][\d./|,]*(:[^\t]*)?(?![^\t]))+)?"
)
_MEASURES = ("reads", "depth", "fraction")


@dataclass(frozen=True)
class CopiedVcf:
    table: Table
    places: range  # from REF to the last sample

    @classmethod
    def within(cls, table: Table) -> "CopiedVcf | None":
        if not any(name.startswith("otherinfo") or name == "info" for name in table.keys):
            return None
        line = "\t".join(table.first_rows[0][: len(table.header)]) if table.first_rows else ""
        if (site := _SITE.search(line)) is None:
            return None
        first, last = (line.count("\t", 0, end) for end in site.span())
        return cls(table, range(first + 3, last + 1))

    @property
    def columns(self) -> dict[str, str]:
        return {f"vcf {place}": self.table.header[place] for place in self.places}

    def fields(self, rows: Fields, asked: str | None) -> dict[str, Any]:
        """The reason and the reads of each row, as columns of a call table."""
        names = [self.table.header[place] for place in self.places[6:]]
        if asked in names:
            return self._with_tumor(rows, names.index(asked))
        if len(names) < 2:
            return self._with_tumor(rows, 0)
        # The table has lost the samples' names, so only the reads can tell a pair apart.
        for tumor in range(2 if len(names) == 2 else 0):
            found = self._with_tumor(rows, tumor)
            calls = records.call_table(rows.lines, **found).passed()
            if np.isfinite(records.allele_fraction(calls)).any() and looks_somatic(calls):
                return found
        raise unknown_tumor(names, self.table.path)

    def _with_tumor(self, rows: Fields, tumor: int) -> dict[str, Any]:
        reasons, reads = [], []
        columns = (rows.texts[name].cells() for name in ("alt", *self.columns))
        for own, ref, alts, quality, filters, text, *rest in zip(*columns, strict=True):
            info, alleles = info_fields(text), [ref, *alts.split(",")]
            if filters == "." and "TLOD" in info:
                raise InputError(verdicts.NEVER_FILTERED, self.table.path)
            samples = [sample_fields(rest[0], cell) for cell in rest[1:]] or [{}]
            normal = samples[1 - tumor] if len(samples) == 2 else {}
            index = _number_of(own, alleles)
            allele = Allele(index, alleles, number(quality), info, samples[tumor], normal)
            reasons.append(verdicts.by_filter(filters) or by_marks(allele) or OTHER.rejects(allele))
            reads.append((*allele.reads(allele.tumor), *allele.reads(normal)))
        names = [f"{sample}_{measure}" for sample in ("tumor", "normal") for measure in _MEASURES]
        return {"dropped": reasons, **dict(zip(names, zip(*reads, strict=True), strict=True))}


def _number_of(alt: str, alleles: list[str]) -> int:
    """Which ALT a row is about; the row leaves out an indel's anchor and shared end."""
    ref, numbers = alleles[0], range(1, len(alleles))
    spellings = {n: (alleles[n], alleles[n][1 : 1 + len(alleles[n]) - len(ref)]) for n in numbers}
    return next((n for n in numbers if alt.strip("-") in spellings[n]), 1)
