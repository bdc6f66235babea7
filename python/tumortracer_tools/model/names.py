"""Sites and cancer types in words. Codes are TCGA's, or OncoTree's for finer types."""

_SITES = {
    "adrenal": "adrenal gland",
    "biliary": "biliary tract",
    "colorectum": "colon or rectum",
    "gastroesophageal": "stomach or oesophagus",
    "head_neck": "head and neck",
    "lymphoid": "lymphoid tissue",
    "myeloid": "bone marrow",
}
_TYPES = {
    "ACC": "adrenocortical carcinoma",
    "ACYC": "adenoid cystic carcinoma",
    "ANSC": "anal squamous cell carcinoma",
    "APAD": "appendiceal adenocarcinoma",
    "BLCA": "urothelial carcinoma",
    "BRCA": "breast carcinoma",
    "CCOV": "clear cell ovarian carcinoma",
    "CESC": "cervical carcinoma",
    "CHOL": "cholangiocarcinoma",
    "COADREAD": "colorectal adenocarcinoma",
    "CSCC": "cutaneous squamous cell carcinoma",
    "DLBC": "diffuse large B-cell lymphoma",
    "ESCA": "oesophageal carcinoma",
    "GBC": "gallbladder carcinoma",
    "GBM": "glioblastoma",
    "GINET": "gastrointestinal neuroendocrine tumour",
    "GIST": "gastrointestinal stromal tumour",
    "HNSC": "head and neck squamous cell carcinoma",
    "KICH": "chromophobe renal cell carcinoma",
    "KIRC": "clear cell renal cell carcinoma",
    "KIRP": "papillary renal cell carcinoma",
    "LAML": "acute myeloid leukaemia",
    "LGG": "lower-grade glioma",
    "LGSOC": "low-grade serous ovarian carcinoma",
    "LIHC": "hepatocellular carcinoma",
    "LIPO": "liposarcoma",
    "LNET": "lung neuroendocrine tumour",
    "LUAD": "lung adenocarcinoma",
    "LUSC": "lung squamous cell carcinoma",
    "MCC": "Merkel cell carcinoma",
    "MESO": "mesothelioma",
    "MUCM": "mucosal melanoma",
    "NBL": "neuroblastoma",
    "OS": "osteosarcoma",
    "OV": "high-grade serous ovarian carcinoma",
    "PAAD": "pancreatic adenocarcinoma",
    "PANET": "pancreatic neuroendocrine tumour",
    "PCPG": "phaeochromocytoma or paraganglioma",
    "PRAD": "prostate carcinoma",
    "SARC": "soft-tissue sarcoma",
    "SBC": "small bowel carcinoma",
    "SCLC": "small-cell lung cancer",
    "SKCM": "cutaneous melanoma",
    "STAD": "stomach adenocarcinoma",
    "TGCT": "testicular germ cell tumour",
    "THCA": "thyroid carcinoma",
    "THYM": "thymic tumour",
    "UCEC": "endometrial carcinoma",
    "UCS": "uterine carcinosarcoma",
    "UVM": "uveal melanoma",
}


def site_name(site: str) -> str:
    return _SITES.get(site, site.replace("_", " "))


def type_name(cancer_type: str) -> str:
    """A label that is not one of the built-in codes stands for itself."""
    if cancer_type.endswith("_other"):
        return f"a less common cancer of the {site_name(cancer_type.removesuffix('_other'))}"
    return _TYPES.get(cancer_type, cancer_type)
