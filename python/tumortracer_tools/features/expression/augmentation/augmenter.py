"""Training examples as any patient, biopsy, platform and gene set might give them."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from tumortracer_tools.arrays import Array, Indices, Mask, Matrix
from tumortracer_tools.features.encoding.measurements import biopsy_sites
from tumortracer_tools.features.encoding.noise import chance, uniform
from tumortracer_tools.features.encoding.sampling import Batch, TrainingSet
from tumortracer_tools.features.expression.encoding import encoding, fit_factors, ranked_genes

from .biopsy import from_normal_tissue, is_normal_tissue, tissue_shares
from .components import components
from .gene_sets import GeneSets
from .patients import Patients
from .platforms import measured, noise, roughness

_CORE_GENES = 3000
_EXAMPLES_A_GENE_SET = 64  # which share the work of fitting the factors to those genes
_FACTOR_EXAMPLES, _FACTOR_EXAMPLES_A_SAMPLE = 6144, 8
_SHUFFLED_SETS = 200
_METASTATIC, _STATED, _MIXED, _MOST_NORMAL = 0.6, 0.35, 0.8, 0.9
_UNKNOWN, _LIKE_A_TUMOUR, _MOST_LIKE_A_TUMOUR = 0.23, 0.6, 0.55  # of the class of normal tissue
_NEIGHBOURS, _OWN_CANCERS = 3, 12  # the log odds of being paired, for a correlation of 1


class ExpressionAugmenter:
    def __init__(self, training: TrainingSet) -> None:
        genes, labels = ranked_genes(training), training.labels
        core, is_normal = min(_CORE_GENES, len(genes)), is_normal_tissue(labels)
        levels = training.cohort.tables["expression"].matrix(list(labels.index), genes)
        np.log2(1 + levels.clip(min=0, out=levels), out=levels)
        self._training, self._parts = training, (parts := components(levels, labels, core))
        self._gene_sets = GeneSets(parts, core)
        self._is_normal = np.isin(training.classes, labels["label"][is_normal])
        self._normals = np.flatnonzero(is_normal)
        self._site_of, site_names = pd.factorize(
            biopsy_sites(training.cohort)[is_normal], sort=True
        )
        self._tissue_shares = tissue_shares(site_names[self._site_of], parts.profile_of[is_normal])
        self._named = np.flatnonzero(site_names != "")

        tumours, tissues = parts.profiles[~parts.is_normal], parts.profiles[parts.is_normal]
        excess = (tumours - np.median(tumours, axis=0)).clip(min=0)
        self._own_organ = np.zeros_like(parts.profiles)
        self._own_organ[~parts.is_normal] = excess * from_normal_tissue(tumours, tissues)
        self._pair_up(parts.profiles[:, :core] - tumours[:, :core].mean(axis=0))

        rng, every_gene = np.random.default_rng(0), np.arange(len(genes))
        count = min(_FACTOR_EXAMPLES, _FACTOR_EXAMPLES_A_SAMPLE * len(labels))
        odds = np.where(self._is_normal, len(self._is_normal) / 2, 1)
        batches = _in_batches(rng.choice(len(odds), count, p=odds / odds.sum()))
        examples = (self._examples(classes, every_gene, None, rng)[0] for classes in batches)
        self._factors = fit_factors(examples, genes, core, tumours)
        named, limit = site_names[self._named].tolist(), self._most_misfit(rng)
        self.definitions, self.input = encoding(genes, self._factors, named, limit)

    def _most_misfit(self, rng: Generator) -> float:
        """Halfway between an example's, and that of its values dealt to its genes at random."""
        misfits = []
        for _ in range(_SHUFFLED_SETS):
            genes, source = self._gene_sets.draw(rng)
            one_class = rng.integers(len(self._is_normal), size=1)
            values, _ = self._examples(one_class, genes, source, rng)
            both = np.vstack([values, rng.permuted(values, axis=1)])
            misfits.append(self._factors.scores(both, genes)[:, -2])
        return float(np.median(misfits, axis=0).mean())

    def _pair_up(self, signatures: Matrix) -> None:
        """For each profile, the odds of the cancers that it is blended with: those most like it."""
        training, parts = self._training, self._parts
        class_of = np.zeros(len(signatures), np.intp)
        class_of[parts.profile_of] = training.class_of
        means = pd.DataFrame(signatures[parts.profile_of]).groupby(training.class_of).mean()
        similarity = np.corrcoef(signatures, means)[: len(signatures), len(signatures) :]
        odds = np.exp(similarity * np.where(parts.is_normal, _OWN_CANCERS, _NEIGHBOURS)[:, None])
        same_site = training.sites[class_of, None] == training.sites
        odds = np.nan_to_num(odds, nan=1) * ~self._is_normal * np.where(same_site, 1e-9, 1)
        self._partners = np.cumsum(odds / odds.sum(axis=1, keepdims=True), axis=1)

    def draw(self, batch: Batch, rng: Generator) -> dict[str, Array]:
        scores, biopsied = [], []
        for classes in _in_batches(batch.classes):
            genes, source = self._gene_sets.draw(rng)
            values, stated = self._examples(classes, genes, source, rng)
            scores.append(self._factors.scores(values, genes))
            biopsied.append(stated[:, None] == self._named)
        return {
            "factor_scores": np.vstack(scores),
            "biopsied": np.vstack(biopsied, dtype=np.float32),
        }

    def _examples(
        self, classes: Indices, genes: Indices, source: int | None, rng: Generator
    ) -> tuple[Matrix, Indices]:
        """Their values, and each one's stated biopsy site, or -1."""
        count, patients = len(classes), Patients(self._training, self._parts, genes, rng)
        # The class of normal tissue also stands for the cancers that no class describes.
        unknown = self._is_normal[classes] & chance(rng, _UNKNOWN, count)
        is_tissue = self._is_normal[classes] & ~unknown
        cancers = rng.choice(np.flatnonzero(~self._is_normal), count)
        rows = patients.pool.draw(np.where(unknown, cancers, classes), rng)
        rough = roughness(rng, count)
        levels, stated = patients.levels(rows, rough), np.full(count, -1)

        # An unknown cancer is partly like two known ones. Tissue from beside a tumour, or with few
        # stromal cells, is partly like that organ's cancer.
        at = np.flatnonzero(unknown | (is_tissue & chance(rng, _LIKE_A_TUMOUR, count)))
        partners = self._partners[self._parts.profile_of[rows[at]], :-1] < rng.random((len(at), 1))
        towards = patients.levels(patients.pool.draw(partners.sum(axis=1), rng)) - levels[at]
        share = np.where(unknown[at, None], 0.5, uniform(rng, 0, _MOST_LIKE_A_TUMOUR, len(at)))
        spread = np.where(unknown[at, None], uniform(rng, 0, 1.5, len(at)), share)
        levels[at] += towards * (share + spread * noise(rng, towards)).clip(0, 1)

        if len(self._normals):
            at = np.flatnonzero(chance(rng, _METASTATIC / (1 + is_tissue), count))
            tissue = rng.choice(len(self._normals), len(at), p=self._tissue_shares)
            organ = patients.part(self._own_organ, self._parts.profile_of[rows[at]])
            around = patients.levels(self._normals[tissue])
            levels[at] = _biopsies(levels[at], organ, around, is_tissue[at], rng)
            # The place does not depend on the class, since the stacker weighs that.
            stated[at] = np.where(chance(rng, _STATED, len(at)), self._site_of[tissue], -1)
        return measured(levels, self._parts, genes, source, rough, rng), stated


def _in_batches(classes: Indices) -> list[Indices]:
    return np.array_split(classes, -(-len(classes) // _EXAMPLES_A_GENE_SET))


def _biopsies(
    levels: Matrix, own_organ: Matrix, around: Matrix, is_tissue: Mask, rng: Generator
) -> Matrix:
    count = len(levels)
    levels -= own_organ * uniform(rng, -0.3, 1.5, count).clip(0, 1)
    # Most biopsies are mostly tumour, but a needle can take almost nothing else than the organ.
    share = _MOST_NORMAL * uniform(rng, 0, 1, count) ** 1.5 * chance(rng, _MIXED, (count, 1))
    share[is_tissue] = 1 - share[is_tissue] ** 3 / 2
    return np.asarray(np.log2(np.exp2(levels.clip(min=0)) * (1 - share) + np.exp2(around) * share))
