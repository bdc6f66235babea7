"""The expert for exomes and genomes: calls, genome-wide segments, or both."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.table import Kind, Matrix
from tumortracer_tools.model.experts.base import (
    Raw,
    block,
    genome_wide,
    named,
    read_groups,
    weighted_sums,
)
from tumortracer_tools.model.experts.hotspots import count_changes

SBS6 = ["C>A", "C>G", "C>T", "T>A", "T>C", "T>G"]
SBS96 = [f"{left}[{sub}]{right}" for sub, left, right in product(SBS6, "ACGT", "ACGT")]
EVENTS = ["insertion", "deletion", "long_deletion", "doublet", "doublet_CC>TT", "doublet_CC>AA"]
# Channels that one process dominates. Their sum is informative long before any one channel is.
_PROCESSES = {
    "ageing": r".\[C>T\]G",
    "APOBEC C>T": r"T\[C>T\][AT]",
    "APOBEC C>G": r"T\[C>G\][ACT]",
    "ultraviolet": r"[CT]\[C>T\][CT]",
    "tobacco": r"[AC]\[C>A\].",
    "oxidation": r"[GT]\[C>A\][AT]",
    "mismatch repair": r"G\[C>T\].",
    "liver": r"A\[T>C\].",
    "aristolochic acid": r"C\[T>A\].",
    "reflux": r".\[T>G\]T",
    "flat C>G": r"[ACG]\[C>G\].",
}
PROCESS_CHANNELS = np.array(
    [pd.Index(SBS96).str.fullmatch(pattern) for pattern in _PROCESSES.values()], np.float32
).T
# Below this spread of log2 ratios a profile is noise, which must not be scaled up to look real.
_NOISE = 0.06


class _Profile(NamedTuple):
    arms: Matrix
    bins: Matrix
    spread: Matrix
    shape: Matrix


@dataclass(frozen=True)
class ExomeExpert:
    genes: list[str]
    truncated_genes: list[str]
    hotspots: list[str]
    usual_spectrum: list[float]
    arms: list[str]
    bins: list[str]
    copy_genes: list[str]
    copy_gene_bins: list[str]  # the bin that each of `copy_genes` lies in

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return ("calls", "segments")

    def read(self, cohort: Cohort) -> Raw:
        samples, calls, segments = cohort.samples, cohort.tables["calls"], cohort.tables["segments"]
        groups = {
            "burden": ["burden:nonsynonymous"],
            "events": named("count", EVENTS),
            "genes": named("gene", self.genes),
            "truncating": named("truncating", self.truncated_genes),
            "sbs6": named("sbs6", SBS6),
            "sbs96": named("sbs96", SBS96),
        }
        raw = read_groups(calls, samples, groups, fill=0)
        raw["hotspots"] = count_changes(calls, samples, self.hotspots, lambda c: c.places)
        groups = {
            "arms": named("arm", self.arms),
            "bins": named("bin", self.bins),
            "copy_genes": named("gene", self.copy_genes),
        }
        raw |= read_groups(segments, samples, groups, fill=np.nan)
        raw["calls"] = genome_wide(calls, samples) & (raw["burden"][:, 0] > 0)
        raw["segments"] = genome_wide(segments, samples) & np.isfinite(raw["bins"]).any(axis=1)
        return raw

    def encode(self, raw: Raw) -> Matrix:
        return np.hstack([self._calls(raw), self._segments(raw)])

    def fingerprints(self, raw: Raw) -> dict[Kind, Matrix]:
        contexts = raw["sbs96"].sum(axis=1, keepdims=True)
        # A thin spectrum is ragged by chance, so it cannot look novel.
        spectrum = np.sqrt(self.spectrum(raw) * contexts / (contexts + 100))
        # Likewise a profile with little in it; a full one is judged by its direction alone.
        shape = self._profile(raw).shape
        shape = shape / (np.linalg.norm(shape, axis=1, keepdims=True) + 4)
        return {"calls": spectrum, "segments": shape}

    def spectrum(self, raw: Raw) -> Matrix:
        """The 96 shares. Every call has its substitution, so only the flanks are estimated."""
        usual = np.array(self.usual_spectrum, np.float32).reshape(6, 16)
        substitutions = raw["sbs6"] + 2 * usual.sum(axis=1)
        flanks = raw["sbs96"].reshape(-1, 6, 16) + 2 * usual / usual.sum(axis=1, keepdims=True)
        flanks *= (substitutions / flanks.sum(axis=2))[:, :, None]
        shares: Matrix = flanks.reshape(-1, 96) / substitutions.sum(axis=1, keepdims=True)
        return shares

    def _calls(self, raw: Raw) -> Matrix:
        burden, shares = raw["burden"], self.spectrum(raw)
        usual = np.array(self.usual_spectrum, np.float32)
        # Among thousands of mutations, a hit in any one gene is probably a passenger.
        weight = 1 / np.sqrt(1 + burden / 300)
        log_burden = np.log1p(burden)
        trust = np.sqrt(burden / (burden + 20))
        processes = weighted_sums(shares, PROCESS_CHANNELS)
        six = shares.reshape(-1, 6, 16).sum(axis=2)
        parts = [
            (log_burden - 4) / 1.5,
            np.exp(-((log_burden - np.arange(1, 9, dtype=np.float32)) ** 2)),
            4 * np.sqrt(raw["events"] / (burden + 20)) - 0.4,
            5 * (np.sqrt(six) - np.sqrt(usual.reshape(6, 16).sum(axis=1))) * trust,
            5 * (np.sqrt(processes) - np.sqrt(weighted_sums(usual, PROCESS_CHANNELS))) * trust,
            np.log1p(processes * burden) / 2 - 0.7,
            5 * (np.sqrt(shares) - np.sqrt(usual)) * trust,
            np.sqrt(np.minimum(raw["genes"], 2)) * weight,
            (raw["truncating"] > 0) * weight,
            (raw["hotspots"] > 0) * np.sqrt(weight),
        ]
        return block(parts, raw["calls"])

    @cached_property
    def arm_of_bin(self) -> list[int]:
        return [self.arms.index(name.partition(":")[0]) for name in self.bins]

    @cached_property
    def bin_of_gene(self) -> list[int]:
        place = {name: at for at, name in enumerate(self.bins)}
        return [place[name] for name in self.copy_gene_bins]

    def _profile(self, raw: Raw) -> _Profile:
        # A gap takes the value around it, so that a platform's blind spots are not a feature.
        arms = np.nan_to_num(raw["arms"])
        bins = np.where(np.isnan(raw["bins"]), arms[:, self.arm_of_bin], raw["bins"])
        # Purity and platform stretch a profile; its shape is what travels between hospitals.
        spread = np.sqrt((np.clip(bins, -1, 1) ** 2).mean(axis=1, keepdims=True) + _NOISE**2)
        return _Profile(arms, bins, spread, np.tanh(bins / (1.5 * spread)))

    def _segments(self, raw: Raw) -> Matrix:
        arms, bins, spread, shape = self._profile(raw)
        focal = np.nan_to_num(raw["copy_genes"] - bins[:, self.bin_of_gene])
        steps = np.abs(np.diff(shape, axis=1))[:, np.diff(self.arm_of_bin) == 0]
        peaks = np.tanh(np.sign(focal) * np.maximum(np.abs(focal) / spread - 1, 0) / 3)
        parts = [
            np.log(spread / 0.2),
            3 * (np.abs(shape) > 0.3).mean(axis=1) - 1,
            np.log1p((steps > 0.3).sum(axis=1)) / 1.5 - 1.5,
            np.log1p((np.abs(peaks) > 0.2).sum(axis=1)) / 1.5 - 1,
            np.tanh(arms / spread),
            np.abs(np.tanh(arms / spread)) / 2,
            shape / 2,
            peaks,
        ]
        return block(parts, raw["segments"])
