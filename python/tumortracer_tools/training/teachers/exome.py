"""Lessons for the exome expert."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.genome.arms import bins as genome_bins
from tumortracer_tools.genome.genes import cancer_genes, gene_spans
from tumortracer_tools.model.experts.base import Raw, named, take
from tumortracer_tools.model.experts.exome import SBS96, ExomeExpert
from tumortracer_tools.training.teachers.base import (
    Rows,
    Teacher,
    chance,
    commonest,
    dropped,
    normal,
    recurrent_hotspots,
    thinned,
    uniform,
)

_HOTSPOT_PATIENTS = 4
_TRUNCATED_GENES = 200
# A few hundred tumours a class are soon learned by heart, unless no two lessons are alike.
_LEFT_OUT = 0.35  # share of mutated genes, hotspots and copy-number values
_SPECTRUM_KEPT = 0.65
_BORROWED_SEGMENTS = 0.9
_ELSEWHERE = 0.5
_CALLS = ("calls", "burden", "events", "genes", "truncating", "hotspots")
_SPECTRUM = ("sbs6", "sbs96")
_SEGMENTS = ("segments", "arms", "bins", "copy_genes")


def _channels(weights: dict[str, float]) -> np.ndarray:
    shares = sum(weight * pd.Index(SBS96).str.fullmatch(key) for key, weight in weights.items())
    return np.asarray(shares / np.sum(shares), np.float32)


# What false calls look like: formalin, oxidation in the library, and leaked germline variants.
_ARTEFACTS = np.array(
    [
        _channels({r".\[C>T\].": 1, r".\[C>T\]G": 1}),
        _channels({r".\[C>A\].": 1, r"C\[C>A\]G": 6}),
        _channels({r".*": 1, r".\[C>T\].": 2, r".\[C>T\]G": 22, r".\[T>C\].": 3}),
        _channels({r".*": 1}),
    ]
)


class ExomeTeacher(Teacher):
    expert: ExomeExpert

    def __init__(self, cohort: Cohort, labels: pd.DataFrame, prior: "pd.Series[float]") -> None:
        super().__init__(labels, prior)
        samples, calls = cohort.samples, cohort.tables["calls"]
        genes = sorted(cancer_genes())
        hits = calls.matrix(samples, named("gene", genes) + named("truncating", genes), 0) > 0
        mutated, truncated = np.split(hits.sum(axis=0), 2)
        spectra = calls.matrix(samples, named("sbs96", SBS96), 0) + 0.01
        burden = calls.matrix(samples, ["burden:nonsynonymous"], 0)[:, 0]
        layout, gene_bins, density = _autosome_layout()
        copy_genes = [gene for gene in genes if gene in gene_bins]
        self.expert = ExomeExpert(
            genes=commonest(genes, mutated, len(genes)),
            truncated_genes=commonest(genes, truncated, _TRUNCATED_GENES),
            # Hypermutated tumours would make every codon of a long gene recur.
            hotspots=recurrent_hotspots(calls, labels["patient"][burden < 1000], _HOTSPOT_PATIENTS),
            usual_spectrum=(spectra / spectra.sum(axis=1, keepdims=True)).mean(axis=0).tolist(),
            arms=list(dict.fromkeys(name.partition(":")[0] for name in layout)),
            bins=layout,
            copy_genes=copy_genes,
            copy_gene_bins=[gene_bins[gene] for gene in copy_genes],
        )
        self.raw = self.expert.read(cohort)
        self._has_spectrum = self.raw["sbs6"].sum(axis=1) > 0
        self._anyone = self.pool(np.ones(len(labels)))
        self._with_calls = self.pool(self.raw["calls"])
        self._with_spectrum = self.pool(self._has_spectrum)
        self._with_segments = self.pool(self.raw["segments"])
        self._gene_density = density
        passengers = self.raw["genes"].sum(axis=0)
        self._hit_rate = passengers / max(self.raw["burden"].sum(), 1)

    def lesson(self, classes: Rows, rng: Generator) -> Raw:
        count = len(classes)
        own = self._anyone(classes, rng)
        # What a tumour lacks, it borrows from another of its class; copy number also at random.
        calls = np.where(self.raw["calls"][own], own, self._with_calls(classes, rng))
        spectrum = np.where(self._has_spectrum[calls], calls, self._with_spectrum(classes, rng))
        spectrum = np.where(self._has_spectrum[own], own, spectrum)
        keeps = self.raw["segments"][own] & ~chance(rng, _BORROWED_SEGMENTS, (count,))
        segments = np.where(keeps, own, self._with_segments(classes, rng))
        sources = {_CALLS: calls, _SPECTRUM: spectrum, _SEGMENTS: segments}
        raw = {name: self.raw[name][rows] for names, rows in sources.items() for name in names}

        for name in ("genes", "truncating", "hotspots"):
            raw[name] = dropped(raw[name], _LEFT_OUT, rng)
        _thin_spectrum(raw, _SPECTRUM_KEPT, rng)
        raw["copy_genes"][chance(rng, _LEFT_OUT, raw["copy_genes"].shape)] = np.nan
        raw["bins"][chance(rng, _LEFT_OUT, raw["bins"].shape)] = np.nan
        away = np.arange(count) < count * _ELSEWHERE
        for name, values in self.elsewhere(take(raw, away), rng).items():
            raw[name][away] = values

        shown = rng.random(count)
        hide_calls, hide_segments = (shown < 0.2) & raw["segments"], (shown > 0.65) & raw["calls"]
        raw["calls"] &= ~hide_calls
        raw["segments"] &= ~hide_segments
        return raw

    def elsewhere(self, raw: Raw, rng: Generator) -> Raw:
        raw = dict(raw)
        self._other_caller(raw, rng)
        self._other_platform(raw, rng)
        return raw

    def _other_caller(self, raw: Raw, rng: Generator) -> None:
        count = len(raw["calls"])
        # Metastases carry more mutations, and callers differ in sensitivity either way.
        # A few lose most of theirs, as impure biopsies do.
        yield_ = np.exp(0.1 + 0.45 * normal(rng, (count, 1)))
        yield_ *= np.where(chance(rng, 0.08, (count, 1)), uniform(rng, 0.1, 0.6, count), 1)
        false_share = uniform(rng, 0, 0.5, count) * chance(rng, 0.4, (count, 1))
        extra = raw["burden"] * (np.maximum(yield_ - 1, 0) + false_share)
        raw["genes"] = raw["genes"] + chance(rng, extra * self._hit_rate, raw["genes"].shape)
        raw["burden"] = np.ceil(raw["burden"] * (yield_ + false_share))
        # Some callers report no indels at all.
        calls_indels = chance(rng, 0.85, (count, 1))
        raw["events"] = raw["events"] * yield_ * np.exp(0.6 * normal(rng, raw["events"].shape))
        raw["events"][:, :3] *= calls_indels

        total = raw["sbs6"].sum(axis=1, keepdims=True)
        artefact = _ARTEFACTS[rng.integers(len(_ARTEFACTS), size=count)]
        false_calls = rng.poisson(total * false_share * artefact).astype(np.float32)
        raw["sbs96"] = raw["sbs96"] + false_calls
        raw["sbs6"] = raw["sbs6"] + false_calls.reshape(-1, 6, 16).sum(axis=2)
        _thin_spectrum(raw, np.minimum(yield_, 1), rng)
        known = np.clip(uniform(rng, -0.1, 1.5, count), 0, 1)
        capture = np.exp(0.25 * normal(rng, raw["sbs96"].shape))
        raw["sbs96"] = thinned(raw["sbs96"], np.minimum(known * capture, 1), rng)

    def _other_platform(self, raw: Raw, rng: Generator) -> None:
        count, expert = len(raw["segments"]), self.expert
        stretch = np.exp(0.1 + 0.5 * normal(rng, (count, 1)))
        strength = uniform(rng, 0, 0.06, count)
        # Sequencing depth follows GC content, which follows gene density.
        wave = self._gene_density * normal(rng, (count, 1))
        by_arm = normal(rng, raw["arms"].shape)[:, expert.arm_of_bin]
        noise = strength * (wave + by_arm + normal(rng, raw["bins"].shape))
        raw["bins"] = raw["bins"] * stretch + noise
        in_arm = np.eye(len(expert.arms), dtype=np.float32)[expert.arm_of_bin]
        raw["arms"] = raw["arms"] * stretch + noise @ (in_arm / in_arm.sum(axis=0))
        shape = raw["copy_genes"].shape
        stray = chance(rng, uniform(rng, -0.02, 0.05, count), shape) * normal(rng, shape) * 0.5
        raw["copy_genes"] = raw["copy_genes"] * stretch + noise[:, expert.bin_of_gene] + stray


def _thin_spectrum(raw: Raw, share: float | np.ndarray, rng: Generator) -> None:
    without_context = raw["sbs6"] - raw["sbs96"].reshape(-1, 6, 16).sum(axis=2)
    raw["sbs96"] = thinned(raw["sbs96"], share, rng)
    with_context = raw["sbs96"].reshape(-1, 6, 16).sum(axis=2)
    raw["sbs6"] = with_context + thinned(np.maximum(without_context, 0), share, rng)


def _autosome_layout() -> tuple[list[str], dict[str, str], np.ndarray]:
    """The bins, the bin of each gene, and each bin's standardised gene density."""
    layout = genome_bins("GRCh37")
    layout = layout[layout["chrom"].str.isdigit()]
    genes = gene_spans("GRCh37")
    genes = genes.assign(middle=(genes["start"] + genes["end"]) // 2)
    pairs = genes[["symbol", "chrom", "middle"]].merge(layout, on="chrom")
    pairs = pairs[(pairs["start"] <= pairs["middle"]) & (pairs["middle"] < pairs["end"])]
    density = np.log1p(pairs["name"].value_counts().reindex(layout["name"], fill_value=0))
    standardised = ((density - density.mean()) / density.std()).to_numpy(np.float32)
    return (
        list(layout["name"]),
        dict(zip(pairs["symbol"], pairs["name"], strict=True)),
        standardised,
    )
