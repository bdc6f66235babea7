"""Write the folder 1103bbe, with the code of that commit. See README.md."""

import gzip
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import tumortracer_tools as tt
from tumortracer_tools.example import write_cohort
from tumortracer_tools.features.table_file import read_table, write_table

HERE = Path(__file__).parent
FOLDER = HERE / "1103bbe"
FUSIONS = {"LUAD": ("EML4", "ALK"), "COADREAD": ("PTPRK", "RSPO3"), "SKCM": ("BRAF", "BRAF")}


def cohort(per_class, seed, prefix, is_lab=False):
    """In a lab's cohort, every fourth tumour is of a new site, which raises ten more genes."""
    files = write_cohort(Path(tempfile.mkdtemp()), per_class, seed=seed)
    calls, segments, tpm, labels = (
        pd.read_csv(path, sep="\t", comment="#")
        for path in (files.calls, files.segments, files.expression, files.labels)
    )
    random = np.random.default_rng(seed)
    fused = labels[random.random(len(labels)) < 0.5]
    fusions = pd.DataFrame(
        [(row.sample, *FUSIONS[row.cancer_type]) for row in fused.itertuples()],
        columns=["Sample_Id", "Site1_Hugo_Symbol", "Site2_Hugo_Symbol"],
    )
    if is_lab:
        labels.loc[::4, "site"] = "thymus"
        tpm.loc[30:39, labels["sample"][::4]] *= 40
    features = tt.featurize(
        calls=calls, segments=segments, expression=tpm, fusions=fusions, samples=labels
    )
    names = {name: name.replace("simulated", prefix) for name in features.samples}
    tables = [table.renamed(names) for table in features.tables.values()]
    return tables, labels.replace(names)


def contents(table):
    """All that a table holds, as plain lists."""
    samples = {
        name: [
            [info.assay.name, info.assay.kind],
            [sorted(info.assay.genes), sorted(info.assay.partial_genes)],
            [info.build, list(info.problems), list(map(list, info.accounting.items()))],
        ]
        for name, info in table.samples.items()
    }
    rows = table.rows[["sample", "feature", "value", "note"]].to_numpy().tolist()
    return {"kind": table.kind, "samples": samples, "rows": sorted(rows)}


def main():
    tables, _ = cohort(2, 3, "new", is_lab=True)
    older = [read_table(path) for path in sorted(HERE.glob("tables/*.tsv.gz"))]
    wanted = ["impact468-colorectal", "problem-calls", "problem-expression", "toome-genes"]
    picked = [table.select(wanted).renamed({n: f"={n}" for n in wanted}) for table in older]
    for kind, table in tt.Cohort.of(tables + picked).tables.items():
        write_table(table, path := FOLDER / f"tables/{kind}.tsv.gz", by_run=kind == "calls")
        text = json.dumps(contents(read_table(path))).encode()
        (FOLDER / f"tables/{kind}.json.gz").write_bytes(gzip.compress(text, mtime=0))

    paths = [*HERE.glob("tables/*.tsv.gz"), *FOLDER.glob("tables/*.tsv.gz")]
    names = tt.Cohort.of(list(map(read_table, paths))).samples
    random = np.random.default_rng(0)
    choices = {
        "sex": ["female", "male", ""],
        "age": ["34", "58", "81", ""],
        "biopsy_site": ["liver", "lymph node", "bone", "primary", ""],
    }
    columns = {name: random.choice(values, len(names)) for name, values in choices.items()}
    sheet = pd.DataFrame({"sample": names, **columns})
    sheet.to_csv(FOLDER / "tables/patients.tsv", sep="\t", index=False)

    training, lab = cohort(20, 1, "training"), cohort(40, 2, "lab", is_lab=True)
    parent = tt.train(*training, folds=2)
    models = {
        "ensemble": parent,
        "adapted": tt.adapt(*lab, parent, local_mix=True),
        "toome": tt.train(*training, folds=2, method="toome"),
        "tumortracer": tt.train(*training, folds=2, method="tumortracer"),
    }
    for name, model in models.items():
        model.save(FOLDER / f"{name}.model")
    for name in ["default", *models]:
        model = tt.load_model(name if name == "default" else FOLDER / f"{name}.model")
        for ending, samples in {"": None, ".with-patients": sheet}.items():
            model.predict(paths, samples).to_csv(
                FOLDER / f"{name}{ending}.tsv.gz",
                sep="\t",
                index=False,
                compression={"method": "gzip", "mtime": 0},
            )


if __name__ == "__main__":
    main()
