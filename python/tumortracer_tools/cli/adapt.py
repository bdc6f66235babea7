from pathlib import Path
from typing import Any

import click

from . import options


def _beside_the_model(context: click.Context, _: click.Parameter, report: Path | None) -> Path:
    return report or Path(context.params["output"]).with_suffix(".validation.html")


@click.command("adapt")
@click.argument("features", nargs=-1, required=True, type=options.INPUT_FILE)
@click.option(
    "--labels",
    type=options.INPUT_FILE,
    required=True,
    help="Sheet with the columns sample and site, and optionally patient and sex.",
)
@click.option(
    "--label-column", metavar="NAME", help="Column of labels.  [default: site, else cancer_type]"
)
@click.option(
    "--model",
    metavar="NAME|FILE",
    default="default",
    show_default=True,
    help="The model to start from: default, or a file from `train` or `adapt`.",
)
@click.option(
    "--add-site",
    "add_sites",
    metavar="LABEL",
    multiple=True,
    help="A label that is a new site, although it resembles a known one. May be repeated.",
)
@click.option("--local-mix", is_flag=True, help="Also expect these cases' mix of cancers.")
@click.option("--name", default="adapted", show_default=True, help="Name shown in predictions.")
@click.option(
    "--seed",
    type=click.IntRange(0, 2**31 - 1),
    default=0,
    show_default=True,
    help="Seed for the folds.",
)
@click.option(
    "--report",
    type=options.OUTPUT_FILE,
    callback=_beside_the_model,
    help="The validation report.  [default: the output, ending in .validation.html]",
)
@click.option(
    "--held-out",
    type=options.OUTPUT_FILE,
    help="Also write each tumour's cross-validated prediction, for `evaluate`.",
)
@options.output
def command(
    features: tuple[Path, ...],
    labels: Path,
    model: str,
    report: Path,
    held_out: Path | None,
    output: Path,
    **settings: Any,
) -> None:
    """Adapt a model to a lab's own labelled tumours, and validate it on them."""
    from tumortracer_tools.library.adapt import adapt
    from tumortracer_tools.output import Outputs, write_tsv
    from tumortracer_tools.progress import working

    written = [output, report, *filter(None, [held_out])]
    with Outputs() as outputs:
        drafts = [outputs.file(path) for path in written]
        with working("Adapting"):
            adapted = adapt(features, labels, model, **settings)
        adapted.save(drafts[0])
        adapted.save_report(drafts[1])
        if held_out:
            write_tsv(adapted.held_out, drafts[2])
    local = adapted.provenance["local"]
    lines = [f"Adapted {adapted.provenance['parent']['name']} to {local['patients']} patients."]
    lines += [f"  {inputs}: {method}" for inputs, method in local["methods"].items()]
    lines += [f"  added site: {site}" for site in local["added_sites"]]
    lines += [f"On {local['tumours']} held-out tumours, before and after:"]
    titles = {"site_accuracy": "site right", "called": "called", "called_accuracy": "calls right"}
    for key, title in titles.items():
        shares = (local[when][key] for when in ("before", "after"))
        lines.append(f"  {title}: {', '.join('n/a' if s is None else f'{s:.1%}' for s in shares)}")
    click.echo("\n".join([*lines, f"Validation report: {report}"]), err=True)
