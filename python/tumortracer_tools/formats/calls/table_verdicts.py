"""The columns in which a table rejects a call."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce

from tumortracer_tools.formats.calls import verdicts
from tumortracer_tools.formats.calls.records import FAILED
from tumortracer_tools.formats.texts import Texts

_RULES: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(("filter", "filters", "vcf_filter", "ft"), verdicts.by_filter),
    **dict.fromkeys(("judgement", "i_judgement"), verdicts.by_filter),
    "as_filterstatus": verdicts.by_allele_filter,
    **dict.fromkeys(
        ("mutation_status", "somatic_status", "germline_status", "variant_status", "status"),
        verdicts.by_status,
    ),
    **dict.fromkeys(("validation_status", "gdc_validation_status"), verdicts.by_validation),
    **dict.fromkeys(
        ("verification_status", "biological_validation_status"), verdicts.by_validation
    ),
}
# The GDC's masked MAFs keep a call with some filters if one of these columns vouches for it.
_GDC_EXCUSES = {
    "hotspot": {"gdc_pon", "common_in_gnomad", "common_in_exac"},
    "mc3_overlap": {"gdc_pon", "common_in_exac", "ndp", "bitgt"},
    "gdc_valid_somatic": {"gdc_pon", "common_in_exac", "ndp", "bitgt"},
}
# Position decides what is coding here, and the TERT promoter counts.
_GDC_HARMLESS = {"nonexonic"}


def verdict_columns(is_gdc: bool) -> list[str]:
    return [*_RULES, "gdc_filter", *_GDC_EXCUSES] if is_gdc else list(_RULES)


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
