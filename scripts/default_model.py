"""Train the default model on TCGA and the panel studies, through `tumortracer train`."""

from pathlib import Path

import click
import pandas as pd

from build_features import (
    SECOND_PIPELINE,
    data_option,
    features_option,
    read_tsv,
    tumortracer,
)

MODEL = Path(__file__).parents[1] / "python/tumortracer_tools/data/models/default.model"
SOURCE = (
    "TCGA open tier; MSK-IMPACT studies from cBioPortal (Zehir 2017, Nguyen 2022), under the "
    "ODbL 1.0; normal tissues from the Human Protein Atlas"
)
# An unknown primary is always met as a metastasis, but primaries are sent too.
METASTASIS_WEIGHT = 2
# For each site, the types that the panel studies' own codes fall into. The type with no codes
# takes the rest; a site that is not listed has the one type that TCGA has there.
PANEL_TYPES = {
    "adrenal": {"ACC": ""},
    "biliary": {"GBC": "GBC", "CHOL": ""},
    "brain": {"GBM": "GB,GSARC,HGGNOS,DMG", "LGG": ""},
    "endometrium": {"UCS": "UCS,UCEC CSRC", "UCEC": ""},
    "gastroesophageal": {"ESCA": "ESCA,ESCC,EGC,GEJ,EPDCA", "STAD": ""},
    "kidney": {"KIRC": "CCRCC", "KIRP": "PRCC", "KICH": "CHRCC", "kidney_other": ""},
    "lung": {
        "LUAD": "LUAD",
        "LUSC": "LUSC",
        "SCLC": "SCLC",
        "LNET": "LNET,LUCA,ALUCA",
        "lung_other": "",
    },
    "lymphoid": {"DLBC": "DLBCLNOS", "lymphoid_other": ""},
    "ovary": {
        "OV": "HGSOC,SOC",
        "CCOV": "CCOV",
        "LGSOC": "LGSOC,SBOV",
        "ovary_other": "",
    },
    "pancreas": {"PAAD": "PAAD,PAASC,IPMN,UCP,MCN", "PANET": "PANET", "pancreas_other": ""},
    "skin": {"SKCM": "SKCM,MUP,ACRM", "CSCC": "CSCC", "MCC": "MCC", "skin_other": ""},
    "soft_tissue": {"GIST": "GIST", "LIPO": "DDLS,WDLS,MRLS,PLLS,LIPO,SARC LS", "SARC": ""},
    "other": {
        "ACYC": "ACYC",
        "ANSC": "ANSC",
        "APAD": "APAD,MAAP,GCCAP,SRAP",
        "GINET": "GINET,SBWDNET,RWDNET,AWDNET,SWDNET",
        "MUCM": "MUCM,ARMM,VMM,HNMUCM,ESMM,URMM",
        "NBL": "NBL",
        "OS": "OS,CHOS,SCOS,OSOS,SECOS",
        "SBC": "SBC,SBS,DA",
        "other": "",
    },
}


def panel_labels(data: Path, sites: pd.DataFrame) -> pd.DataFrame:
    panel = read_tsv(data / "panel/samples.tsv.gz").query("site != 'unknown'")
    codes = panel["oncotree"].where(panel["oncotree"] != "", panel["detail"])
    only_type = dict(zip(sites["site"], sites["cancer_type"], strict=True))

    def cancer_type(site: str, code: str) -> str:
        types = PANEL_TYPES.get(site) or {only_type[site]: ""}
        return next(name for name, own in types.items() if not own or code in own.split(","))

    # The 2017 study is an unselected series, so it alone sets the prior and is scored.
    return panel.assign(
        cancer_type=list(map(cancer_type, panel["site"], codes)),
        role=panel["study"].map({"msk_impact_2017": "tumour"}).fillna("extra"),
        prior_weight=panel["sample_type"].map({"metastasis": METASTASIS_WEIGHT}).fillna(1),
    )


def label_sheet(data: Path) -> pd.DataFrame:
    sites = read_tsv(data / "reference/sites.tsv")
    tcga = read_tsv(data / "tcga/samples.tsv")
    tcga = tcga.assign(patient=tcga["sample"], role="tumour", study="tcga")
    second = tcga.assign(sample=tcga["sample"] + SECOND_PIPELINE, role="test")
    profiles = sites.assign(sample="profile/" + sites["tcga_project"], role="profile")
    tissues = read_tsv(data / "reference/normal_tissue_profiles.tpm.tsv.gz").columns[1:]
    normals = pd.DataFrame(
        {"sample": "normal/" + tissues, "cancer_type": "normal", "site": "other", "role": "normal"}
    )
    sheet = pd.concat([tcga, second, profiles, normals, panel_labels(data, sites)])
    for_training = ["sample", "patient", "cancer_type", "site", "sex", "role", "prior_weight"]
    return sheet[[*for_training, "study", "sample_type"]]


results_option = click.option("--results", type=click.Path(path_type=Path), default="build/default")


@click.command()
@data_option
@features_option
@results_option
@click.option("--threads", default="1")
def main(data: Path, features: Path, results: Path, threads: str) -> None:
    results.mkdir(parents=True, exist_ok=True)
    labels = results / "labels.tsv"
    label_sheet(data).to_csv(labels, sep="\t", index=False)
    names = ["tcga.calls", "tcga.calls_second", "tcga.segments", "tcga.expression"]
    tables = [features / f"{name}.tsv" for name in [*names, "profiles.expression"]]
    tumortracer(
        "train",
        *tables,
        *sorted(features.glob("panel.*.tsv")),
        *("--labels", str(labels)),
        *("--name", "default", "--source", SOURCE, "--threads", threads),
        *("--held-out-dir", str(results / "held_out"), "-o", str(MODEL)),
    )


if __name__ == "__main__":
    main()
