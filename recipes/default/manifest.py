"""The recipe's three declarations: its files, its studies and its settings."""

import hashlib
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import pandas as pd

HERE = Path(__file__).parent
SETTINGS: dict[str, Any] = tomllib.loads((HERE / "settings.toml").read_text())


def read_tsv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def studies() -> pd.DataFrame:
    return read_tsv(HERE / "studies.tsv").set_index("study")


@dataclass(frozen=True)
class Data:
    """The folder of public files that files.tsv lists."""

    folder: Path

    @cached_property
    def listed(self) -> pd.DataFrame:
        return read_tsv(HERE / "files.tsv")

    def check(self) -> None:
        for file, checksum in zip(self.listed["file"], self.listed["sha256"], strict=True):
            path = self.folder / file
            if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != checksum:
                raise click.ClickException(f"{path} is missing, or is not the file of files.tsv")

    def by_study(self, kind: str) -> dict[str, list[Path]]:
        files = self.listed[self.listed["kind"] == kind].groupby("study")["file"]
        return {str(study): [self.folder / file for file in names] for study, names in files}

    def sheet(self, file: str) -> pd.DataFrame:
        return read_tsv(self.folder / file)

    @property
    def reference(self) -> Path:
        return self.by_study("reference")[""][0]
