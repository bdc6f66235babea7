"""The shipped tables and models."""

from pathlib import Path

DATA = Path(__file__).parent


def shipped_rows(name: str) -> list[list[str]]:
    """The cells of a small table below its header, without the time that pandas would take."""
    lines = (DATA / f"{name}.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines[1:]]
