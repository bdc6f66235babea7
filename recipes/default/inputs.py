"""Everything that training is given: the feature tables, and the label sheet."""

import zlib
from pathlib import Path

import click
import pandas as pd

from recipes.default import dna, expression
from recipes.default.manifest import SETTINGS, Data, studies
from tumortracer_tools import taxonomy
from tumortracer_tools.features.table_file import write_table

SOURCES = (dna, expression)
COLUMNS = ["sample", "patient", "study", "cancer_type", "site", "sex", "age", "biopsy_site", "role"]
_LOCKED_ONE_IN = 5


def feature_tables(data: Data, folder: Path) -> list[Path]:
    """Each is made only if it is not in the folder yet."""
    paths = []
    for source in SOURCES:
        for name, make in source.steps(data, folder / "inputs"):
            paths.append(folder / f"{name}.tsv")
            if not paths[-1].exists():
                click.echo(f"Making {name}", err=True)
                write_table(make(), paths[-1])
    return paths


def label_sheet(data: Data) -> pd.DataFrame:
    """With `locked`: whether a sample was kept from every choice of design."""
    # A sample that has DNA and expression is listed by both, and takes each column's first value.
    listed = pd.concat([source.samples(data) for source in SOURCES]).replace("", None)
    sheet = listed.groupby("sample", sort=False).first().reset_index()
    # Where they differ on the type, the commoner is that of a source that did not know the subtype.
    sizes = listed.groupby("cancer_type")["sample"].transform("size")
    rarest = listed.assign(size=sizes).sort_values("size", kind="stable").drop_duplicates("sample")
    sheet["cancer_type"] = sheet["sample"].map(rarest.set_index("sample")["cancer_type"])
    sheet["prior_weight"] = sheet["prior_weight"].fillna(0)
    types = sheet["cancer_type"].fillna("").map(taxonomy.lookup)
    site = types.map(lambda kind: kind.site if kind else taxonomy.OTHER)
    site = site.replace(SETTINGS["labels"]["unlisted_sites"], taxonomy.OTHER)
    rule = sheet["study"].map(studies()["locked"])
    drawn = sheet["patient"].map(lambda name: zlib.crc32(name.encode()) % _LOCKED_ONE_IN == 0)
    sheet = sheet.assign(
        site=site.where(sheet["cancer_type"].notna(), ""),
        study=sheet["study"].map(studies()["series"]),
        locked=(rule == "yes") | ((rule == "by patient") & drawn),
    )
    others = [name for name in ("sample_type", "assay", "platform", "biopsied") if name in sheet]
    return pd.DataFrame(sheet, columns=[*COLUMNS, "prior_weight", "locked", *others]).fillna("")
