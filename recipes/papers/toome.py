"""The experiments of He 2020 on TCGA, and the shipped model on other tumours."""

import tumortracer_tools as tt
from recipes.papers.workspace import TABLES, TOOME, Workspace
from tumortracer_tools.output import write_tsv
from tumortracer_tools.papers.toome_study import Plan, toome_study
from tumortracer_tools.training.labels import read_labels


def study(work: Workspace) -> None:
    """Colon and rectum are two types here, as in the paper. The shipped model joins them."""
    tumours = work.tumours(TOOME).query("part == 'train'")
    studies = {
        # Only 7 endometrial tumours have both inputs: too few for ten folds.
        "both": (tumours.query("tcga_project != 'UCEC'"), TABLES[TOOME], 3),
        "expression": (tumours, TABLES[TOOME][1:], 1),
    }
    for name, (rows, tables, sweep_folds) in studies.items():
        sheet = work.results / f"{TOOME}.{name}.labels.tsv"
        write_tsv(rows[["sample", "site", "tcga_project"]], sheet)
        plan = Plan(repeats=2, sweep_folds=sweep_folds, sweep_trees=50, threads=work.threads)
        labels = read_labels(sheet, "tcga_project")
        toome_study(work.cohort(tables), labels, plan, work.results / f"{TOOME}.{name}")


def outside(work: Workspace) -> None:
    """On the other studies that give TPM, and on TCGA's tumours of sites that it does not know."""
    labels = work.data.sheet("outside/expression/samples.tsv")
    labels = labels[labels["file"].str.endswith(".tpm.tsv.gz")]
    cohort = work.cohort(labels["file"].str.removesuffix(".tsv.gz").unique())
    answers = tt.load_model(TOOME, work.threads).predict(cohort)
    work.score(f"{TOOME}.outside", answers, labels[["sample", "site", "study"]])
    work.score_unknown_sites(TOOME)
