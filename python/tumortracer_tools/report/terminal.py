"""What `run` prints when it is done."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from tumortracer_tools.taxonomy import site_name
from tumortracer_tools.wording import amount, counted, tally, wider_answers

from .content.patient import ignored_sentences, understood
from .file_names import file_stems

_MOST_IN_FULL = 5
_SITES_TALLIED = 8


def summary(predictions: pd.DataFrame, outdir: Path) -> str:
    """The answer and the top three sites for a few tumours, or a tally for a cohort."""
    folder, stems = outdir / "report", list(file_stems(predictions["sample"]).values())
    if len(stems) <= _MOST_IN_FULL:
        # The reports rank the sites that the table has rounded to a tie.
        parts = [_tumour(json.loads((folder / f"{stem}.json").read_bytes())) for stem in stems]
    else:
        parts = [_cohort(predictions)]
    page = folder / f"{stems[0] if len(stems) == 1 else 'index'}.html"
    return "\n\n".join([*parts, f"Report: {page}\nTable:  {outdir / 'predictions.tsv'}"])


def _tumour(report: dict[str, Any]) -> str:
    lines, top = [f"{report['sample']}: {report['headline']}"], report["ranking"][:3]
    lines += [f"  {name}: {text}" for name, text in wider_answers(report["prediction"]).items()]
    if top and report["prediction"]["called"] != "yes":
        lines.append("  Ranking only, not an answer:")
    width = max((len(site["site_name"]) for site in top), default=0)
    for rank, site in enumerate(top, start=1):
        value = amount(site["value"], report["measure"])
        lines.append(f"  {rank}. {site['site_name']:<{width}}  {value}")
    lines += [f"  Beside {one['sample']}: {one['verdict']}" for one in report["same_patient"]]
    if details := understood(report["context"]):
        lines.append(f"  Clinical context: {details}")
    lines += [f"  {sentence}" for sentence in ignored_sentences(report["context"])]
    return "\n".join(map(_printable, lines))


def _cohort(predictions: pd.DataFrame) -> str:
    called = predictions.loc[predictions["called"] == "yes", "site"]
    counts = called.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    lines = [tally(len(predictions), len(called))]
    lines += [f"{n:>7,}  {site_name(str(site))}" for site, n in counts[:_SITES_TALLIED].items()]
    if len(rest := counts[_SITES_TALLIED:]):
        lines.append(f"{rest.sum():>7,}  at {counted(len(rest), 'other site')}")
    return "\n".join(map(_printable, lines))


def _printable(line: str) -> str:
    """A name must not send the terminal control codes."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)
