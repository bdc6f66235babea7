from pathlib import Path
from typing import Any

import click

from . import options


@click.command("toome-study")
@options.features
@options.labels(help="Sheet as for `train`.")
@options.label_column(help="Column to learn.  [default: cancer_type, else site]")
@click.option(
    "--gene-sets", type=options.INPUT_FILE, help="GMT file in which to test the chosen genes."
)
@options.top_features(help="How many features to keep (H).")
@options.folds(default=10, help="Folds, by patient.")
@click.option("--repeats", type=click.IntRange(1, 100), default=10, help="Cross-validations.")
@click.option(
    "--sweep-folds",
    type=click.IntRange(1, 20),
    help="Score accuracy against H on only this many folds, to save time.  [default: all]",
)
@click.option(
    "--sweep-trees",
    type=click.IntRange(1, 1000),
    default=100,
    help="Trees in each classifier of accuracy against H.",
)
@options.seed(help="Seed for folds and forests.")
@options.threads
@options.outdir
def command(
    features: tuple[Path, ...],
    labels: Path,
    label_column: str | None,
    gene_sets: Path | None,
    outdir: Path,
    **plan: Any,
) -> None:
    """Run the TOOme paper's analyses on a labelled cohort."""
    from tumortracer_tools.evaluation.enrichment import load_gene_sets
    from tumortracer_tools.features.cohort import Cohort
    from tumortracer_tools.features.table_file import read_table
    from tumortracer_tools.papers.toome_study import Plan, toome_study
    from tumortracer_tools.training.labels import read_labels

    sheet = read_labels(labels, label_column)
    sets = load_gene_sets(gene_sets) if gene_sets else None
    cohort = Cohort.of([read_table(path) for path in features])
    accuracy = toome_study(cohort, sheet, Plan(**plan), outdir, sets)
    click.echo(accuracy.to_string(index=False, float_format="%.3f"))
    click.echo(
        f"Scored {accuracy['n'].iloc[0]} of {len(cohort.samples)} samples; any others lack a "
        "label or an input, have another role, or were marked as unusable."
    )
