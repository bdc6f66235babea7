"""Transcriptomes as any patient, biopsy, platform and gene set might give them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.random import Generator

from tumortracer_tools.arrays import Indices, Mask, Matrix
from tumortracer_tools.features.encoding.measurements import biopsy_sites
from tumortracer_tools.features.encoding.noise import chance, uniform
from tumortracer_tools.features.encoding.sampling import TrainingSet
from tumortracer_tools.features.encoding.variation import ExpressionVariation

from .biopsy import from_normal_tissue, is_normal_tissue, tissue_shares
from .components import components
from .gene_sets import GeneSets
from .patients import Patients
from .platforms import measured, noise

_EXAMPLES_A_GENE_SET = 64  # which share the work of fitting the factors to those genes
_STATED, _MIXED = 0.35, 0.8  # of the metastases: with their biopsy site, and with its tissue
_MOST_LIKE_A_TUMOUR = 0.55
_NEIGHBOURS, _OWN_CANCERS = 3, 12  # the log odds of being paired, for a correlation of 1


class Transcriptomes:
    def __init__(
        self, training: TrainingSet, genes: list[str], core: int, vary: ExpressionVariation
    ) -> None:
        labels, is_normal = training.labels, is_normal_tissue(training.labels)
        levels = training.cohort.tables["expression"].matrix(list(labels.index), genes)
        np.log2(1 + levels.clip(min=0, out=levels), out=levels)
        self._training, self._vary = training, vary
        self.parts = parts = components(levels, labels, core)
        self._gene_sets = GeneSets(parts, core, vary)
        self.is_normal: Mask = np.isin(training.classes, labels["label"][is_normal])  # by class
        self._normals = np.flatnonzero(is_normal)
        self._site_of, sites = pd.factorize(biopsy_sites(training.cohort)[is_normal], sort=True)
        self._tissue_shares = tissue_shares(sites[self._site_of], parts.profile_of[is_normal])
        self._named = np.flatnonzero(sites != "")
        self.biopsy_sites: list[str] = sites[self._named].tolist()

        tumours, tissues = parts.profiles[~parts.is_normal], parts.profiles[parts.is_normal]
        excess = (tumours - np.median(tumours, axis=0)).clip(min=0)
        self._own_organ = np.zeros_like(parts.profiles)
        self._own_organ[~parts.is_normal] = excess * from_normal_tissue(tumours, tissues)
        self._pair_up(parts.profiles[:, :core] - parts.usual[:core])

    def _pair_up(self, signatures: Matrix) -> None:
        """For each profile, the odds of the cancers that it is blended with: those most like it."""
        training, parts = self._training, self.parts
        class_of = np.zeros(len(signatures), np.intp)
        class_of[parts.profile_of] = training.class_of
        means = pd.DataFrame(signatures[parts.profile_of]).groupby(training.class_of).mean()
        similarity = np.corrcoef(signatures, means)[: len(signatures), len(signatures) :]
        odds = np.exp(similarity * np.where(parts.is_normal, _OWN_CANCERS, _NEIGHBOURS)[:, None])
        same_site = training.sites[class_of, None] == training.sites
        odds = np.nan_to_num(odds, nan=1) * ~self.is_normal * np.where(same_site, 1e-9, 1)
        self._partners = np.cumsum(odds / odds.sum(axis=1, keepdims=True), axis=1)

    def batches(
        self, classes: Indices, rng: Generator, only: Indices | None = None
    ) -> Iterator[tuple[Matrix, Indices, Matrix]]:
        """Values, their genes, and flags by `biopsy_sites`. The genes are drawn, or are `only`."""
        for some in np.array_split(classes, -(-len(classes) // _EXAMPLES_A_GENE_SET)):
            genes, source = self._gene_sets.draw(rng) if only is None else (only, None)
            levels, stated = self._biopsies(some, genes, rng)
            is_clean = chance(rng, self._vary.clean, (len(some), 1))
            rough = np.where(is_clean, uniform(rng, 0, self._vary.clean_roughness, len(some)), 1)
            values = measured(levels, self.parts, genes, source, rough, rng)
            yield values, genes, np.asarray(stated[:, None] == self._named, np.float32)

    def _biopsies(self, classes: Indices, genes: Indices, rng: Generator) -> tuple[Matrix, Indices]:
        """Their levels, and each one's stated biopsy site, or -1."""
        count, vary, profile_of = len(classes), self._vary, self.parts.profile_of
        patients = Patients(self._training, self.parts, genes, vary.overlap_exponent)
        # The class of normal tissue also stands for the cancers that no class describes.
        unknown = self.is_normal[classes] & chance(rng, vary.unknown, count)
        is_tissue = self.is_normal[classes] & ~unknown
        cancers = rng.choice(np.flatnonzero(~self.is_normal), count)
        rows = patients.pool.draw(np.where(unknown, cancers, classes), rng)
        levels, stated = patients.levels(rows, rng), np.full(count, -1)

        # An unknown cancer is partly like two known ones. Tissue from beside a tumour, or with few
        # stromal cells, is partly like that organ's cancer.
        at = np.flatnonzero(unknown | (is_tissue & chance(rng, vary.like_a_tumour, count)))
        partners = self._partners[profile_of[rows[at]], :-1] < rng.random((len(at), 1))
        towards = patients.levels(patients.pool.draw(partners.sum(axis=1), rng), rng) - levels[at]
        share = np.where(unknown[at, None], 0.5, uniform(rng, 0, _MOST_LIKE_A_TUMOUR, len(at)))
        spread = np.where(unknown[at, None], uniform(rng, 0, 1.5, len(at)), share)
        levels[at] += towards * (share + spread * noise(rng, towards)).clip(0, 1)
        if not len(self._normals):
            return levels, stated

        at = np.flatnonzero(chance(rng, vary.metastatic / (1 + is_tissue), count))
        tissue = rng.choice(len(self._normals), len(at), p=self._tissue_shares)
        own_organ = patients.part(self._own_organ, profile_of[rows[at]])
        tumour = levels[at] - own_organ * uniform(rng, -0.3, 1.5, len(at)).clip(0, 1)
        # Most biopsies are mostly tumour, but a needle can take almost nothing else than the organ.
        share = vary.most_normal * uniform(rng, 0, 1, len(at)) ** 1.5
        share *= chance(rng, _MIXED, share.shape)
        share[is_tissue[at]] = 1 - share[is_tissue[at]] ** 3 / 2
        around = patients.levels(self._normals[tissue], rng)
        levels[at] = np.log2(np.exp2(tumour.clip(min=0)) * (1 - share) + np.exp2(around) * share)
        # The place does not depend on the class, since the stacker weighs that.
        stated[at] = np.where(chance(rng, _STATED, len(at)), self._site_of[tissue], -1)
        return levels, stated
