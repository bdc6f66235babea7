"""The features of copy number, and training examples as any platform might have measured them."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from tumortracer_tools.arrays import Array, Matrix, commonest, indices_in
from tumortracer_tools.features import names
from tumortracer_tools.features.encoding.definitions import Definitions, Input, Measurement
from tumortracer_tools.features.encoding.noise import chance, normal, uniform
from tumortracer_tools.features.encoding.sampling import Batch, Pool, TrainingSet
from tumortracer_tools.genome.arms import bins as genome_bins
from tumortracer_tools.genome.genes import gene_spans

from .regions import arm_names, arm_of, bin_names, gene_bins

# A panel reports only about a doubling or more, and the loss of both copies.
_AMPLIFIED, _DELETED = 1.0, -1.1
_MOST_GENES, _MOST_AMPLIFIED, _MOST_DELETED = 260, 100, 40
_BORROWED, _ELSEWHERE, _LEFT_OUT = 0.7, 0.6, 0.3
_ONLY_GENE_CALLS, _WITH_GENE_CALLS, _MISSING_CHROMOSOMES = 0.25, 0.5, 0.1

_VARIABLES = {
    "has_profile": "sum(known(stated_bins)) > 0",
    "copy_measured": "known(copy_ratios) | known(copy_calls)",
    # A gap takes the value around it, so that a platform's blind spots are not a feature.
    "all_arms": "fill(stated_arms, 0)",
    "all_bins": "fill(stated_bins, take(all_arms, arm_of_bin))",
    # Chromosome X follows the patient's sex and the caller's habit, so only its genes are read.
    "arms": "take(all_arms, autosomal_arms)",
    "bins": "take(all_bins, autosomal_bins)",
    # Purity and platform stretch a profile; its shape is what travels between hospitals. Under
    # the added spread a profile is noise, which must not be scaled up to look real.
    "spread": "sqrt(mean(clip(bins, -1, 1) ** 2) + 0.06 ** 2)",
    "shape": "tanh(bins / (1.5 * spread))",
    "steps": "abs(take(shape, before_step + 1) - take(shape, before_step))",
    "focal": "fill(copy_ratios - take(all_bins, bin_of_gene), 0) * has_profile",
    "peaks": "tanh(sign(focal) * max(abs(focal) / spread - 1, 0) / 3)",
    "amplified": f"(copy_calls >= 2) | (copy_ratios > {_AMPLIFIED})",
    "deleted": f"(copy_calls <= -1.5) | (copy_ratios < {_DELETED})",
}
_INPUT = Input(
    "has_profile | sum(copy_measured)",
    [
        "has_profile",
        "~has_profile * join(1, sum(copy_measured) / 200 - 1)",
        "max(0.75 - mean(known(stated_bins)), 0) * has_profile * 3",
        "has_profile * log(spread / 0.2)",
        "has_profile * (3 * mean(abs(shape) > 0.3) - 1)",
        "has_profile * (log1p(sum(steps > 0.3)) / 1.5 - 1.5)",
        "has_profile * (log1p(sum(abs(peaks) > 0.2)) / 1.5 - 1)",
        "tanh(arms / spread)",
        "abs(tanh(arms / spread)) / 2",
        "shape / 2",
        "peaks",
        "log1p(join(sum(amplified), sum(deleted))) / 2",
        "take(amplified, amplified_genes)",
        "take(deleted, deleted_genes)",
    ],
)


class SegmentsAugmenter:
    def __init__(self, training: TrainingSet) -> None:
        genes, amplified, deleted = _changed_genes(training)
        bins, arms = bin_names(), arm_names()
        self._arm_of_bin = indices_in([arm_of(name) for name in bins], arms)
        self._bin_of_gene = indices_in([gene_bins()[gene] for gene in genes], bins)
        self._chromosome_of_arm = pd.factorize(np.array([arm[:-1] for arm in arms]))[0]
        autosomal = [at for at, name in enumerate(bins) if name[0].isdigit()]
        self.input = _INPUT
        self.definitions = Definitions(
            {
                "stated_arms": Measurement("segments", names.ARM.of(arms), fill=None),
                "stated_bins": Measurement("segments", names.BIN.of(bins), fill=None),
                "copy_ratios": Measurement("segments", names.GENE.of(genes), fill=None),
                "copy_calls": Measurement("segments", names.CALL.of(genes), fill=None),
                "segments_panel": Measurement("segments", ["panel"], "assay"),
                "altered_share": Measurement("segments", [names.ALTERED_SHARE], fill=None),
            },
            {
                "arm_of_bin": self._arm_of_bin,
                "bin_of_gene": self._bin_of_gene,
                "autosomal_arms": [at for at, arm in enumerate(arms) if arm[0].isdigit()],
                "autosomal_bins": autosomal,
                "before_step": np.flatnonzero(
                    np.diff(np.take(self._arm_of_bin, autosomal)) == 0
                ).tolist(),
                "amplified_genes": indices_in(amplified, genes),
                "deleted_genes": indices_in(deleted, genes),
            },
            _VARIABLES,
        )
        self._seen = training.read(self.definitions.measurements)
        self._any = Pool(training, training.has("segments"))
        self._with_profile = Pool(training, np.isfinite(self._seen["stated_bins"]).sum(axis=1) > 0)
        self._gene_density = _gene_density()

    def draw(self, batch: Batch, rng: Generator) -> dict[str, Array]:
        count = len(batch.samples)
        only_calls = batch.on_panel & chance(rng, _ONLY_GENE_CALLS, count)
        only_calls |= not self._with_profile.eligible.any()
        pools = (self._any, self._with_profile)
        rows = np.where(only_calls, *(pool.same_or_donor(batch, rng, _BORROWED) for pool in pools))
        arms, bins, ratios, calls = (
            self._seen[name][rows]
            for name in ("stated_arms", "stated_bins", "copy_ratios", "copy_calls")
        )
        made = np.where(ratios > _AMPLIFIED, 2, np.where(ratios < _DELETED, -2, 0))
        calls = np.where(np.isnan(calls), made, calls).astype(np.float32)
        calls *= ~chance(rng, 0.15, calls.shape)  # callers differ near their thresholds
        calls[~(only_calls | (batch.on_panel & chance(rng, _WITH_GENE_CALLS, count)))] = np.nan
        arms, bins, ratios = self._other_platform(arms, bins, ratios, rng)

        # A few hundred tumours a class are soon learned by heart, unless no two are shown alike.
        left_out = uniform(rng, -0.1, 2 * _LEFT_OUT, count)
        ratios[chance(rng, left_out, ratios.shape)] = np.nan
        bins = np.where(chance(rng, left_out, bins.shape), arms[:, self._arm_of_bin], bins)
        off_panel = uniform(rng, -1.5, 0.9, count) * batch.on_panel[:, None]
        calls[chance(rng, off_panel, calls.shape)] = np.nan
        lost = uniform(rng, 0, 0.6, count) * chance(rng, _MISSING_CHROMOSOMES, (count, 1))
        gone = chance(rng, lost, (count, self._chromosome_of_arm.max() + 1))
        gone = gone[:, self._chromosome_of_arm] | only_calls[:, None]
        arms[gone] = np.nan
        bins[gone[:, self._arm_of_bin]] = np.nan
        ratios[gone[:, self._arm_of_bin][:, self._bin_of_gene]] = np.nan
        return {
            "stated_arms": arms,
            "stated_bins": bins,
            "copy_ratios": ratios,
            "copy_calls": calls,
        }

    def _other_platform(
        self, arms: Array, bins: Array, ratios: Array, rng: Generator
    ) -> tuple[Array, Array, Array]:
        count = len(arms)
        away = chance(rng, _ELSEWHERE, (count, 1))
        stretch = np.exp(away * (0.1 + 0.5 * normal(rng, (count, 1))))
        # Sequencing depth follows GC content, which follows gene density.
        wave = self._gene_density * normal(rng, (count, 1))
        by_arm = normal(rng, arms.shape)[:, self._arm_of_bin]
        noise = away * uniform(rng, 0, 0.06, count) * (wave + by_arm + normal(rng, bins.shape))
        in_arm = np.eye(arms.shape[1], dtype=np.float32)[self._arm_of_bin]
        stray = chance(rng, away * uniform(rng, -0.02, 0.05, count), ratios.shape)
        return (
            arms * stretch + noise @ (in_arm / in_arm.sum(axis=0)),
            bins * stretch + noise,
            ratios * stretch + noise[:, self._bin_of_gene] + stray * normal(rng, ratios.shape) / 2,
        )


def _changed_genes(training: TrainingSet) -> tuple[list[str], list[str], list[str]]:
    """The genes to read; and of them, those that are often amplified, and often deleted."""
    genes, table = list(gene_bins()), training.cohort.tables["segments"]
    ratios, calls = (
        table.matrix(list(table.samples), family.of(genes)) for family in (names.GENE, names.CALL)
    )
    # A gene that only some assays report would give away the study.
    measured = (np.isfinite(ratios) | np.isfinite(calls)).mean(axis=0)
    widely = measured >= 0.8 * measured.max()
    gains = ((ratios > _AMPLIFIED) | (calls >= 2)).sum(axis=0) * widely
    losses = ((ratios < _DELETED) | (calls <= -1.5)).sum(axis=0) * widely
    amplified = commonest(genes, gains, _MOST_AMPLIFIED)
    deleted = commonest(genes, losses, _MOST_DELETED)
    kept = commonest(genes, gains + losses + widely, _MOST_GENES)
    return list(dict.fromkeys([*kept, *amplified, *deleted])), amplified, deleted


def _gene_density() -> Matrix:
    """Standardised, by bin."""
    genes = gene_spans("GRCh37")[["chrom", "start"]].rename(columns={"start": "place"})
    pairs = genes.merge(genome_bins("GRCh37"), on="chrom").query("start <= place < end")
    density = np.log1p(pairs["name"].value_counts().reindex(bin_names(), fill_value=0))
    return np.asarray((density - density.mean()) / density.std(), np.float32)
