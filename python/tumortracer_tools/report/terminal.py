"""What `run` prints when it is done."""

from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from tumortracer_tools.model.names import site_name, type_name
from tumortracer_tools.report.file_names import file_stems
from tumortracer_tools.report.wording import amount, counted, measure_of

_MOST_IN_FULL = 5
_SITES_TALLIED = 8


def summary(predictions: pd.DataFrame, outdir: Path, method: str = "ensemble") -> str:
    """The answer and the top three sites for a few tumours, or a tally for a cohort."""
    if len(predictions) <= _MOST_IN_FULL:
        parts = [_tumour(row, measure_of(method)) for row in predictions.to_dict("records")]
    else:
        parts = [_tally(predictions)]
    stems = list(file_stems(predictions["sample"]).values())
    page = outdir / "report" / f"{stems[0] if len(stems) == 1 else 'index'}.html"
    return "\n\n".join([*parts, f"Report: {page}\nTable:  {outdir / 'predictions.tsv'}"])


def _tumour(row: Mapping[Hashable, Any], measure: str) -> str:
    if row["called"] == "yes":
        site, kind = site_name(row["site"]), type_name(row["cancer_type"])
        answer = site if row["cancer_type"] == row["site"] else f"{site} ({kind})"
        lines = [f"{row['sample']}: {answer}, {measure} {amount(row['site_probability'], measure)}"]
    else:
        lines = [f"{row['sample']}: no call, because {row['reason']}"]
        lines += ["  Ranking only, not an answer:"] * bool(row["site"])
    if row["site"]:
        sites = {site_name(key[2:]): row[key] for key in map(str, row) if key.startswith("p_")}
        top = sorted(sites, key=lambda site: -sites[site])[:3]
        for rank, site in enumerate(top, start=1):
            lines.append(f"  {rank}. {site:<{max(map(len, top))}}  {amount(sites[site], measure)}")
    return "\n".join(map(_printable, lines))


def _tally(predictions: pd.DataFrame) -> str:
    called = predictions.loc[predictions["called"] == "yes", "site"]
    counts = called.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    lines = [
        f"{counted(len(predictions), 'tumour')}: {len(called):,} called, "
        f"{len(predictions) - len(called):,} with no call"
    ]
    lines += [f"{n:>7,}  {site_name(str(site))}" for site, n in counts[:_SITES_TALLIED].items()]
    if len(rest := counts[_SITES_TALLIED:]):
        lines.append(f"{rest.sum():>7,}  at {counted(len(rest), 'other site')}")
    return "\n".join(map(_printable, lines))


def _printable(line: str) -> str:
    """A name must not send the terminal control codes."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)
