"""The transcriptomes: tumours, summary profiles of cancer types, and normal tissues."""

from collections.abc import Iterator
from functools import partial, reduce
from pathlib import Path

import pandas as pd

from recipes.default.dna import Step
from recipes.default.manifest import HERE, Data, read_tsv
from tumortracer_tools import taxonomy
from tumortracer_tools.features.expression import expr_to_features
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.features.table import FeatureTable

_SUMMARIES = ("type profiles", "normal profiles")
_TISSUES = {"adipose_tissue": "soft tissue", "heart_muscle": "", "spleen": ""}  # as biopsy sites
_SAMPLE_TYPES = {
    "primary": "primary",
    "metastasis": "metastasis",
    "liver metastasis": "metastasis",
    "metastatic disease": "metastatic_patient",
}


def samples(data: Data) -> pd.DataFrame:
    """A row for each sample, in the columns of a label sheet. TCGA's are in dna.py."""
    types = read_tsv(HERE / "expression_types.tsv").set_index(["site", "detail"])["cancer_type"]
    tumours = data.sheet("outside/expression/samples.tsv")
    in_liver = tumours["specimen"] == "liver metastasis"
    tumours = tumours.join(types, on=["site", "detail"]).assign(
        sample=tumours["sample"].replace(_dna_names(data)),
        sample_type=tumours["specimen"].str.lower().map(_SAMPLE_TYPES),
        # A study's biopsy site gives its cancer away, so it is only for reporting subgroups.
        biopsied=tumours["biopsy_site"].mask(in_liver, "liver"),
        biopsy_site="",
        role="tumour",
    )
    normals = data.sheet("reference/normal_tissues/samples.tsv")
    normals = normals.assign(study=normals["file"].str.split(".").str[0], role="normal")

    summaries = []
    for kind in _SUMMARIES:
        for study, (path,) in data.by_study(kind).items():
            columns = pd.read_csv(path, sep="\t", index_col=0, nrows=0).columns
            listed = pd.DataFrame({"sample": f"{study}/" + columns, "study": study})
            if kind == "normal profiles":
                tissues = [_TISSUES.get(name, name.replace("_", " ")) for name in columns]
                listed = listed.assign(cancer_type="normal", biopsy_site=tissues)
            else:
                known = [taxonomy.lookup(types.get(("profile", name), name)) for name in columns]
                listed = listed.assign(cancer_type=[k.code if k else "" for k in known])
            summaries.append(listed.assign(role="profile"))

    sheet = pd.concat([tumours, normals, *summaries], ignore_index=True).fillna("")
    sheet.loc[sheet["role"] == "normal", "cancer_type"] = "normal"
    sheet["patient"] = sheet["patient"].where(sheet["patient"] != "", sheet["sample"])
    return sheet[sheet["cancer_type"] != ""]


def _dna_names(data: Data) -> dict[str, str]:
    """The tumours whose DNA has their patient's name, and not their own."""
    tumours, dna = data.sheet("outside/expression/samples.tsv"), data.sheet("outside/samples.tsv")
    paired = tumours[
        tumours["patient"].isin(dna["sample"]) & ~tumours["sample"].isin(dna["sample"])
    ]
    paired = paired.drop_duplicates("patient", keep=False)
    return dict(zip(paired["sample"], paired["patient"], strict=True))


def steps(data: Data, scratch: Path) -> Iterator[Step]:
    scratch.mkdir(parents=True, exist_ok=True)
    tumours = data.by_study("expression")
    yield "tcga.expression", partial(_tcga, tumours.pop("tcga"), scratch)
    yield "outside.expression", partial(_studies, data, tumours, scratch)
    yield "normal.expression", partial(_studies, data, data.by_study("normal expression"), scratch)
    yield "profiles.expression", partial(_summaries, data, scratch)


def _linear(path: Path) -> pd.DataFrame:
    """Genes by samples. A file's name says whether it holds logs."""
    is_parquet = path.suffix == ".parquet"
    values = pd.read_parquet(path) if is_parquet else pd.read_csv(path, sep="\t", index_col=0)
    return (2**values - 1).clip(lower=0) if ".log2" in path.name else values


def _features(matrices: list[pd.DataFrame], scratch: Path) -> FeatureTable:
    paths = [scratch / f"expression.{at}.tsv" for at in range(len(matrices))]
    for matrix, path in zip(matrices, paths, strict=True):
        matrix.astype(float).round(3).to_csv(path, sep="\t", index_label="gene")
    return expr_to_features(paths, FeatureOptions(unit="tpm"))


def _tcga(paths: list[Path], scratch: Path) -> FeatureTable:
    """One column a tumour: its widest source, filled in from the narrower ones."""
    whole, *partial_sets, narrow = sorted(map(_linear, paths), key=len, reverse=True)
    some = reduce(pd.DataFrame.combine_first, partial_sets)
    some = some.drop(columns=whole.columns, errors="ignore")
    some = some.combine_first(narrow.loc[:, narrow.columns.isin(some.columns)])
    narrow = narrow.drop(columns=[*whole.columns, *some.columns], errors="ignore")
    return _features([whole, some, narrow], scratch)


def _studies(data: Data, paths: dict[str, list[Path]], scratch: Path) -> FeatureTable:
    names = _dna_names(data)
    return _features([_linear(path).rename(columns=names) for (path,) in paths.values()], scratch)


def _summaries(data: Data, scratch: Path) -> FeatureTable:
    files = [pair for kind in _SUMMARIES for pair in data.by_study(kind).items()]
    return _features([_linear(path).add_prefix(f"{study}/") for study, (path,) in files], scratch)
