"""What adapting gains on a lab's other patients, what it loses elsewhere, and what it costs.

    python benchmarks/adaptation.py FEATURES... --model FILE --local SHEET [--elsewhere SHEET]

Both sheets have sample, patient, study, site and sex, for patients that the model never saw. A
third of the local patients are held out and scored. Each repeat draws its cases from the others.
With --sites, the cases are only of those sites, and the lab's other sites are scored apart.
"""

import argparse
import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

import tumortracer_tools as tt
from measure import run, tumortracer
from tumortracer_tools.features.cohort import as_cohort
from tumortracer_tools.features.table_file import write_table

SIZES, TIMED = (50, 200, 600), 1000
MEASURES = ("accuracy", "balanced_accuracy", "called", "called_accuracy")


def one_a_patient(path: Path, cohort: tt.Cohort) -> pd.DataFrame:
    sheet = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
    sheet = sheet[sheet["sample"].isin(cohort.samples)].drop_duplicates("patient")
    return sheet[["sample", "patient", "study", "site", "sex"]]


def scored(model: tt.Model, cohort: tt.Cohort, sheet: pd.DataFrame) -> dict[str, Any]:
    predictions = model.predict(cohort.select(sorted(sheet["sample"])), sheet)
    summary = tt.evaluate(predictions, sheet).summary.set_index("measure")
    return {"n": len(sheet)} | {name: 100 * summary["value"][name] for name in MEASURES}


def draws(
    parent: tt.Model, cohort: tt.Cohort, pool: pd.DataFrame, scoring: pd.DataFrame, repeats: int
) -> Iterator[dict[str, Any]]:
    for seed in range(repeats):
        dealt = pool.sample(frac=1, random_state=seed)
        for size in (0, *SIZES):
            cases = dealt[:size]
            model = tt.adapt(cohort.select(cases["sample"]), cases, parent) if size else parent
            for name, sheet in scoring.groupby("study"):
                yield {"on": name, "cases": len(cases), "seed": seed} | scored(model, cohort, sheet)


def cost(model: str, cohort: tt.Cohort, local: pd.DataFrame) -> str:
    cases = local.sample(min(TIMED, len(local)), random_state=0)
    with tempfile.TemporaryDirectory() as scratch:
        folder, tables = Path(scratch), cohort.select(cases["sample"]).tables
        paths = {folder / f"{kind}.tsv": table for kind, table in tables.items() if table.samples}
        for path, table in paths.items():
            write_table(table, path)
        cases.to_csv(folder / "labels.csv", index=False)
        options: list[str | Path] = ["--labels", folder / "labels.csv", "--model", model]
        spent = run(tumortracer("adapt", *paths, *options, "-o", folder / "lab.model"))
    return f"{len(cases)} tumours: {spent} (at most; a child inherits this process's peak)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="+", type=Path)
    parser.add_argument("--model", default="default")
    parser.add_argument("--local", type=Path, required=True)
    parser.add_argument("--elsewhere", type=Path, nargs="*", default=[])
    parser.add_argument("--sites", nargs="+")
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    cohort = as_cohort(given.features)
    local, *elsewhere = (one_a_patient(path, cohort) for path in (given.local, *given.elsewhere))
    local = local.sample(frac=1, random_state=0)
    sites = given.sites or list(local["site"])
    held_out, pool = local[: len(local) // 3], local[len(local) // 3 :]
    part = held_out["site"].isin(sites).map({True: "local", False: "local, other sites"})
    pool = pool[pool["site"].isin(sites)]
    scoring = pd.concat([held_out.assign(study=part), *elsewhere])
    cohort = cohort.select(sorted({*local["sample"], *scoring["sample"]}))
    print(len(local), "local patients:", local["site"].value_counts().to_dict())
    print(cost(given.model, cohort, local), flush=True)
    found = pd.DataFrame(draws(tt.load_model(given.model), cohort, pool, scoring, given.repeats))
    found["gain"] = found["accuracy"] - found.groupby(["on", "seed"])["accuracy"].transform("first")
    by_size = found.drop(columns="seed").groupby(["on", "cases"])
    table = by_size.mean().join(by_size["gain"].agg(["min", "max"]).add_suffix("_gain"))
    print(table.round(1).to_string())


if __name__ == "__main__":
    main()
