"""Limits on allele fraction and read count, as the TumorTracer paper applies them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.calls.records import CallFile
from tumortracer_tools.genome.transcripts import Mask


@dataclass(frozen=True)
class ReadFilter:
    option: str  # as in min-tumor-af: the bound, the sample and the measure
    limit: float

    def _measure(self, calls: pd.DataFrame) -> "pd.Series[float]":
        _, sample, measure = self.option.split("-")
        reads = calls[f"{sample}_reads"].astype(float)
        return reads / calls[f"{sample}_depth"] if measure == "af" else reads

    def check(self, file: CallFile) -> None:
        """Refuse a file to which the filter could do nothing."""
        passed = file.calls[file.calls["dropped"] == ""]
        if len(passed) and self._measure(passed).isna().all():
            sample = "normal" if "normal" in self.option else "tumour"
            raise InputError(f"has no {sample} read counts to apply --{self.option} to", file.path)

    def fails(self, calls: pd.DataFrame) -> Mask:
        """A call that lacks the measure passes."""
        values = self._measure(calls)
        return np.asarray(
            values < self.limit if self.option.startswith("min") else values > self.limit
        )
