"""The columns in which a table rejects a call."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import reduce

from tumortracer_tools.formats.columns import Names, key
from tumortracer_tools.formats.delimited import Table
from tumortracer_tools.formats.texts import Texts
from tumortracer_tools.formats.vcf import verdicts
from tumortracer_tools.formats.vcf.verdicts import FAILED, NOT_SOMATIC

from .table_layouts import VERDICTS

_RULES: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(VERDICTS["filter"], verdicts.by_filter),
    **dict.fromkeys(VERDICTS["oxidation"], lambda text: FAILED * (text == "1")),
    "as_filterstatus": verdicts.by_allele_filter,
    **dict.fromkeys(VERDICTS["status"], verdicts.by_status),
    **dict.fromkeys(VERDICTS["validation"], verdicts.by_validation),
}
# The GDC's masked MAFs keep a call with some filters if one of these columns vouches for it.
_GDC_EXCUSES = {
    "hotspot": {"gdc_pon", "common_in_gnomad", "common_in_exac"},
    "mc3_overlap": {"gdc_pon", "common_in_exac", "ndp", "bitgt"},
    "gdc_valid_somatic": {"gdc_pon", "common_in_exac", "ndp", "bitgt"},
}
# Position decides what is coding here, and the TERT promoter counts.
_GDC_HARMLESS = {"nonexonic"}
# Columns of yes or no: the answers that keep a call, those that reject it, and why.
_FLAGS = {
    **dict.fromkeys(("somatic", "is_somatic"), (verdicts.YES, verdicts.NO, NOT_SOMATIC)),
    **dict.fromkeys(("germline", "is_germline"), (verdicts.NO, verdicts.YES, NOT_SOMATIC)),
    **dict.fromkeys(("pass", "passed", "keep"), (verdicts.YES, verdicts.NO, FAILED)),
    "ss": (("2",), verdicts.NOT_SOMATIC_CODES, NOT_SOMATIC),
}
_WORDED = "worded "
# Columns with these in their names describe a database's entry, not this call.
DATABASE = re.compile("clin|cln|cosmic|civic|oncokb|cgc|gnomad|exac|dbsnp")


def verdict_columns(table: Table) -> dict[str, str]:
    """Those known by name, and any other whose first rows have words such as PASS or Germline."""
    names = [*_RULES, *_FLAGS, *["gdc_filter", *_GDC_EXCUSES] * table.has("gdc_filter")]
    known = set(map(key, names))
    worded = {
        f"{_WORDED}{name}": name
        for row in table.rows_at_top(3)
        for name, name_key, cell in zip(table.header, table.keys, row, strict=False)
        if verdicts.is_verdict(cell) and name_key not in known and not DATABASE.search(name_key)
    }
    return {name: name for name in names} | worded


def dropped(columns: Mapping[str, Texts]) -> Texts:
    """Each row's first reason, or nothing."""
    return reduce(first_reason, _reasons(columns), Texts.repeated("", len(columns["ref"])))


def first_reason(first: Texts, second: Texts) -> Texts:
    return first.where(first.map(bool), second) if any(first.texts) else second


def _reasons(columns: Mapping[str, Texts]) -> Iterator[Texts]:
    rules = dict(_RULES)
    if "gdc_filter" in columns:
        rules["filter"] = _failing_beyond({"panel_of_normals"})  # the GDC applies its own panel
        yield _by_gdc_filter(columns)
    yield from (columns[name].reworded(rule) for name, rule in rules.items() if name in columns)
    for name, column in columns.items():
        if name in _FLAGS:
            yield _by_flag(column, *_FLAGS[name])
        if name in _FLAGS or name.startswith(_WORDED):
            yield _by_words(column)


def _by_flag(column: Texts, keeping: Names, rejecting: Names, reason: str) -> Texts:
    """A column that would keep no call is ignored, as a flag that the caller never sets."""
    is_used = column.map(lambda text: text.lower() in keeping).any()
    return column.reworded(lambda text: reason if is_used and text.lower() in rejecting else "")


def _by_words(column: Texts) -> Texts:
    """A column counts only if it accepts some calls and judges most; others are annotations."""
    is_used = column.map(verdicts.accepts).any() and column.map(verdicts.is_verdict).mean() > 0.5
    return column.reworded(verdicts.plainly_rejects if is_used else lambda _: "")


def _by_gdc_filter(columns: Mapping[str, Texts]) -> Texts:
    reasons = columns["gdc_filter"].reworded(_failing_beyond(_GDC_HARMLESS))
    for name, excused in _GDC_EXCUSES.items():
        if name in columns:
            lenient = columns["gdc_filter"].reworded(_failing_beyond(_GDC_HARMLESS | excused))
            vouches = columns[name].map(lambda text: text.lower() in ("y", "true"))
            reasons = lenient.where(vouches & lenient.equals(""), reasons)
    return reasons


def _failing_beyond(excused: set[str]) -> Callable[[str], str]:
    return lambda text: FAILED if verdicts.filter_names(text) - excused else ""
