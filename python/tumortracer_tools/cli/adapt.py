from functools import partial
from pathlib import Path
from typing import Any

import click

from . import options


def _beside_the_model(suffix: str, context: click.Context, _: object, given: Path | None) -> Path:
    return given or Path(context.params["output"]).with_suffix(suffix)


@click.command("adapt")
@options.features
@options.labels(help="Sheet with the columns sample and site, and optionally patient and sex.")
@options.label_column(help="Column of labels.  [default: site, else cancer_type]")
@options.model(help="The model to start from: default, or a file from `train` or `adapt`.")
@click.option(
    "--add-site",
    "add_sites",
    metavar="LABEL",
    multiple=True,
    help="A label that is a new site, although it resembles a known one. May be repeated.",
)
@click.option("--local-mix", is_flag=True, help="Also expect these cases' mix of cancers.")
@options.model_name(default="adapted")
@options.seed(help="Seed for the folds.")
@click.option(
    "--report",
    type=options.OUTPUT_FILE,
    callback=partial(_beside_the_model, ".validation.html"),
    help="The validation report.  [default: the output, ending in .validation.html]",
)
@click.option(
    "--discordant",
    type=options.OUTPUT_FILE,
    callback=partial(_beside_the_model, ".discordant.tsv"),
    help="The cases that it gets wrong.  [default: the output, ending in .discordant.tsv]",
)
@options.held_out
@options.output
def command(
    report: Path, discordant: Path, held_out: Path | None, output: Path, **settings: Any
) -> None:
    """Adapt a model to a lab's own labelled tumours, and validate it on them."""
    from tumortracer_tools.library.adapt import adapt
    from tumortracer_tools.output import Outputs, write_tsv
    from tumortracer_tools.progress import working

    with Outputs() as outputs:
        model_draft, report_draft = outputs.file(output), outputs.file(report)
        discordant_draft = outputs.file(discordant)
        held_out_draft = outputs.file(held_out) if held_out else None
        with working("Adapting"):
            adapted = adapt(**settings)
        adapted.save(model_draft)
        adapted.save_report(report_draft)
        write_tsv(adapted.discordant, discordant_draft)
        if held_out_draft:
            write_tsv(adapted.held_out, held_out_draft)
    local = adapted.provenance["local"]
    lines = [f"Adapted {adapted.provenance['parent']['name']} to {local['patients']} patients."]
    lines += [f"  {inputs}: {method}" for inputs, method in local["methods"].items()]
    lines += [f"  added site: {site}" for site in local["added_sites"]]
    lines += [f"On {local['tumours']} held-out tumours, before and after:"]
    titles = {"site_accuracy": "site right", "called": "called", "called_accuracy": "calls right"}
    for key, title in titles.items():
        shares = (local[when][key] for when in ("before", "after"))
        lines.append(f"  {title}: {', '.join('n/a' if s is None else f'{s:.1%}' for s in shares)}")
    lines += [f"Validation report: {report}", f"Discordant cases: {discordant}"]
    click.echo("\n".join(lines), err=True)
