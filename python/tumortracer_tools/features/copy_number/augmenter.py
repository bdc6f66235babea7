"""The features of copy number, and training examples: real profiles, blurred or as gene calls."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from tumortracer_tools.arrays import Array, commonest, indices_in
from tumortracer_tools.features import names
from tumortracer_tools.features.encoding.definitions import Definitions, Input, Measurement
from tumortracer_tools.features.encoding.noise import chance, normal, uniform
from tumortracer_tools.features.encoding.sampling import Batch, Pool, TrainingSet
from tumortracer_tools.genome.arms import bins_of_genes

from .regions import arm_names, arm_of, bin_names, gene_bins

# A panel reports only about a doubling or more, and the loss of both copies.
_AMPLIFIED, _DELETED = 1.0, -1.1
_MOST_GENES, _MOST_AMPLIFIED, _MOST_DELETED = 260, 100, 40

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
        arm_of_bin = indices_in([arm_of(name) for name in bins], arms)
        bin_of_gene = indices_in([gene_bins()[gene] for gene in genes], bins)
        autosomal = [at for at, name in enumerate(bins) if name[0].isdigit()]
        self.input, self._vary = _INPUT, training.variation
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
                "arm_of_bin": arm_of_bin,
                "bin_of_gene": bin_of_gene,
                "autosomal_arms": [at for at, arm in enumerate(arms) if arm[0].isdigit()],
                "autosomal_bins": autosomal,
                "before_step": np.flatnonzero(
                    np.diff(np.take(arm_of_bin, autosomal)) == 0
                ).tolist(),
                "amplified_genes": indices_in(amplified, genes),
                "deleted_genes": indices_in(deleted, genes),
            },
            _VARIABLES,
        )
        self._seen = training.read(self.definitions.measurements)
        self._arm_of_bin, self._bin_of_gene = arm_of_bin, bin_of_gene
        density = np.log1p(pd.Series(bins_of_genes()).value_counts().reindex(bins, fill_value=0))
        self._gene_density = np.asarray((density - density.mean()) / density.std(), np.float32)
        self._any = Pool(training, training.has("segments"))
        self._with_profile = Pool(training, np.isfinite(self._seen["stated_bins"]).sum(axis=1) > 0)

    def draw(self, batch: Batch, rng: Generator) -> dict[str, Array]:
        count, vary = len(batch.samples), self._vary
        only_calls = batch.on_panel & chance(rng, vary.only_gene_calls, count)
        only_calls |= not self._with_profile.eligible.any()
        pools = (self._any, self._with_profile)
        drawn = [pool.same_or_donor(batch, rng, vary.borrowed_profiles) for pool in pools]
        rows = np.where(only_calls, *drawn)
        # Normal over tumour must point to no class, so such a profile comes from any of them.
        is_flipped = ~only_calls & chance(rng, vary.flipped, count)
        rows = np.where(
            is_flipped, self._with_profile.draw(rng.permutation(batch.classes), rng), rows
        )
        sign = np.where(is_flipped, -1, 1).astype(np.float32)[:, None]
        ratios, calls = (self._seen[name][rows] * sign for name in ("copy_ratios", "copy_calls"))
        made = np.where(ratios > _AMPLIFIED, 2, np.where(ratios < _DELETED, -2, 0))
        calls = np.where(np.isnan(calls), made, calls).astype(np.float32)
        has_calls = only_calls | (batch.on_panel & chance(rng, vary.with_gene_calls, count))
        off_panel = chance(rng, uniform(rng, -1.5, 0.9, count), calls.shape)
        calls[~has_calls[:, None] | (off_panel & batch.on_panel[:, None])] = np.nan

        scale = sign * np.exp(vary.stretch * normal(rng, (count, 1)))
        scale[only_calls] = np.nan
        return {"copy_calls": calls} | {
            name: self._seen[name][rows] * scale + noise
            for name, noise in self._noise(count, rng).items()
        }

    def _noise(self, count: int, rng: Generator) -> dict[str, Array]:
        """What another platform would add. Without it, each study's own noise is learned."""
        vary, arm_of_bin = self._vary, self._arm_of_bin
        is_noisy = chance(rng, vary.noisy_profiles, (count, 1))
        size = is_noisy * uniform(rng, 0, vary.depth_noise, count)
        arms = size * normal(rng, (count, len(arm_names())))
        # Sequencing depth follows GC content, which follows gene density.
        wave = self._gene_density * normal(rng, (count, 1))
        bins = arms[:, arm_of_bin] + size * (wave + normal(rng, wave.shape))
        in_arm = np.eye(arms.shape[1], dtype=np.float32)[arm_of_bin]
        arms = bins @ (in_arm / in_arm.sum(axis=0))
        genes = bins[:, self._bin_of_gene]
        share = is_noisy * uniform(rng, -vary.stray_genes / 2, vary.stray_genes, count)
        genes += chance(rng, share, genes.shape) * normal(rng, genes.shape) / 2
        return {"stated_arms": arms, "stated_bins": bins, "copy_ratios": genes}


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
