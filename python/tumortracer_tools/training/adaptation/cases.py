"""The lab's labelled tumours, with their labels as sites of the model or as sites to add."""

import logging
from collections.abc import Collection
from difflib import get_close_matches

import pandas as pd

from tumortracer_tools import taxonomy
from tumortracer_tools.errors import InputError
from tumortracer_tools.evaluation.label_names import as_sites, blanked
from tumortracer_tools.features.clinical.terms import primary_site
from tumortracer_tools.features.cohort import Cohort, Features
from tumortracer_tools.features.frames import PathOrFrame, as_file
from tumortracer_tools.formats.sheets import column_name, read_sheet
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.predict import predict
from tumortracer_tools.taxonomy import OTHER
from tumortracer_tools.training.labels import labelled_cohort, usable

from .settings import SETTINGS

log = logging.getLogger(__name__)


def local_cases(
    parent: StoredModel,
    features: Features,
    labels: PathOrFrame,
    label_column: str | None,
    add_sites: Collection[str],
) -> tuple[Cohort, pd.DataFrame]:
    """The usable tumours and their labels, in one order. `label` and `site` are both the site."""
    with as_file(labels, "labels") as path:
        column = label_column or ("site" if "site" in read_sheet(path) else None)
        cohort, sheet = labelled_cohort(features, path, column)
    offered = len(cohort.samples)
    sheet = sheet[(sheet["role"] == "tumour") & (blanked(sheet["label"]) != "")]
    patients = sheet["patient"][sheet.index.isin(cohort.samples)].nunique()
    if 0 < patients < (fewest := SETTINGS.min_patients):
        raise InputError(
            f"too few cases: adapting needs at least {fewest} labelled patients, but the "
            f"features and the sheet share {patients}"
        )
    cohort, sheet = usable(cohort, sheet.assign(site=sheet["label"]), folds=1)
    if left_out := offered - len(sheet):
        log.warning("Left out %d of %d samples: no label, or marked unusable.", left_out, offered)
    sites = _sites(parent, cohort, sheet, {column_name(name) for name in add_sites})
    if sites[sites != OTHER].nunique() < 2:
        raise InputError("adapting needs tumours of at least two sites")
    return cohort, sheet.assign(label=sites, site=sites)


def _sites(
    parent: StoredModel, cohort: Cohort, sheet: pd.DataFrame, asked: set[str]
) -> "pd.Series[str]":
    spellings = _spellings(parent)
    written = sheet["label"].map(column_name)
    if absent := sorted(asked - set(written)):
        raise InputError(f"--add-site {absent[0]}: no usable tumour has that label")
    if taken := sorted(asked & {*parent.sites, *parent.classes}):
        raise InputError(f"--add-site {taken[0]}: the model has that label already")

    def site(label: str) -> str:
        key = column_name(label)
        return primary_site(label, parent.sites) or spellings.get(key) or key

    sites = as_sites(sheet["label"], parent.sites, parent.classes).map(site)
    sites = sites.mask(written.isin(asked), written)
    unlisted = {column_name(kind.name) for kind in taxonomy.cancer_types().values()}
    for name, cases in sheet.groupby(sites[~sites.isin([*parent.sites, OTHER])]):
        label, patients = cases["label"].iloc[0], cases["patient"].nunique()
        is_meant = name in asked or name in taxonomy.sites() or name in unlisted
        if not is_meant:
            _refuse_unless_new(parent, cohort.select(cases.index), label, patients)
        elif patients < (fewest := SETTINGS.min_added_patients):
            cause = f"adding {label} needs {fewest} patients, but there are {patients}"
            if name in asked:
                raise InputError(cause)
            log.warning("They count as `%s`: %s.", OTHER, cause)
            sites[cases.index] = OTHER
    return sites


def _spellings(parent: StoredModel) -> dict[str, str]:
    """The site that each known name stands for."""
    types = [kind for kind in taxonomy.cancer_types().values() if kind.site != OTHER]
    names = {name: kind.site for kind in types for name in (kind.name, kind.code)}
    names |= {name: site for site, synonyms in taxonomy.SITE_SYNONYMS.items() for name in synonyms}
    names |= {site: site for site in (*taxonomy.sites(), *parent.sites, OTHER)}
    return {column_name(name): site for name, site in names.items()}


def _refuse_unless_new(parent: StoredModel, cohort: Cohort, label: str, patients: int) -> None:
    """A slip of the pen, or another word for a known site, would split that site in two."""
    spellings, key = _spellings(parent), column_name(label)
    answers = predict(parent, cohort)
    calls = answers["site"][answers["called"] == "yes"].value_counts()
    alike = list(calls.index[calls > len(answers) / 2])
    words = set(key.split("_"))
    by_words = {frozenset(name.split("_")): site for name, site in spellings.items()}
    # As with "breast cancer" and "melanoma". The parent's commonest answer leads.
    worded = {site for known, site in by_words.items() if known <= words or words <= known}
    alike += sorted(worded - {OTHER}, key=lambda site: (-(answers["site"] == site).sum(), site))
    alike += [
        spellings[name] for name in get_close_matches(key, spellings, 1, SETTINGS.misspelling)
    ]
    if patients < (fewest := SETTINGS.min_added_patients) or alike:
        nearest = alike[0] if alike else spellings[get_close_matches(key, spellings, 1, 0)[0]]
        raise InputError(
            f"the label {label!r} is not known; the nearest known label is {nearest!r}. Use one of "
            f"{', '.join(parent.sites)}, or `{OTHER}`. A new site needs {fewest} patients "
            f"(this has {patients}), and --add-site if it resembles a known one"
        )
