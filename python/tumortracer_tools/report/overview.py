"""The files that describe a whole report folder: its index, its page and its MultiQC section."""

import json
from pathlib import Path
from typing import Any

from markupsafe import escape

from tumortracer_tools.taxonomy import site_name, type_name
from tumortracer_tools.wording import RESEARCH_USE, amount, capitalised, wider_answers

from .file_names import INDEX
from .html import cohort_page


def write_json(content: Any, path: Path) -> None:
    path.write_text(json.dumps(content, allow_nan=False) + "\n", "utf-8", newline="\n")


def write_overview(index: dict[str, Any], folder: Path) -> None:
    """`index` has `format`, `model`, `measure` and `tumours`, as `write_reports` makes them."""
    rows = [tumour["prediction"] for tumour in index["tumours"]]
    (folder / "index.html").write_text(cohort_page(index), "utf-8", newline="\n")
    write_json(index, folder / INDEX)
    write_json(_multiqc(rows, index["measure"]), folder / "tumortracer_mqc.json")


def _multiqc(rows: list[dict[str, Any]], measure: str) -> dict[str, Any]:
    def cells(row: dict[str, Any]) -> dict[str, str]:
        if row["called"] != "yes":
            return {"answer": "no call", "reason": row["reason"]} | wider_answers(row)
        return {
            "answer": site_name(row["site"]),
            "type": type_name(row["cancer_type"]),
            "value": amount(row["site_probability"], measure),
        }

    # MultiQC puts names and cells into its page as HTML.
    table = {
        str(escape(row["sample"])): {key: str(escape(text)) for key, text in cells(row).items()}
        for row in rows
    }
    titles = {"answer": "Answer", "type": "Type", "value": capitalised(measure)}
    titles |= {"reason": "Why no call", "Group": "Group", "Shortlist": "Shortlist"}
    return {
        "id": "tumortracer",
        "section_name": "TumorTracer",
        "description": f"Each tumour's tissue of origin. {RESEARCH_USE}",
        "plot_type": "table",
        "pconfig": {"id": "tumortracer_table", "title": "Tissue of origin", "no_violin": True},
        "headers": {key: {"title": title, "scale": False} for key, title in titles.items()},
        # Outside a list, MultiQC would trim the names and join T1.sorted with T1.recal.
        "data": [table],
    }
