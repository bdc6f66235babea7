"""Limits on allele fraction and read count, as the TumorTracer paper applies them."""

from dataclasses import dataclass

import numpy as np

from tumortracer_tools.arrays import Floats32, Mask
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.calls.readers.records import CallFile, Calls, allele_fraction
from tumortracer_tools.features.options import FeatureOptions


@dataclass(frozen=True)
class ReadFilter:
    option: str  # as in min-tumor-af: the bound, the sample and the measure
    limit: float

    def _measure(self, calls: Calls) -> Floats32:
        _, sample, measure = self.option.split("-")
        return allele_fraction(calls, sample) if measure == "af" else calls.measures(sample)[0]

    def check(self, file: CallFile) -> None:
        """Refuse a file to which the filter could do nothing."""
        passed = file.calls.passed()
        if len(passed) and np.isnan(self._measure(passed)).all():
            sample = "normal" if "normal" in self.option else "tumour"
            raise InputError(f"has no {sample} read counts to apply --{self.option} to", file.path)

    def fails(self, calls: Calls) -> Mask:
        """A call that lacks the measure passes."""
        values = self._measure(calls)
        return values < self.limit if self.option.startswith("min") else values > self.limit


def read_filters(options: FeatureOptions) -> list[ReadFilter]:
    limits = {
        "min-tumor-af": options.min_tumor_af,
        "min-tumor-reads": options.min_tumor_reads,
        "max-normal-af": options.max_normal_af,
        "max-normal-reads": options.max_normal_reads,
    }
    return [ReadFilter(option, limit) for option, limit in limits.items() if limit is not None]
