"""Training examples of calls: real tumours, completed, then measured as any laboratory might.

Each is first completed to a whole exome with the TERT promoter, from donors of its class. Its
assay is then drawn at random, so neither the assay nor an unmeasured gene says anything about the
class.
"""

from collections import Counter

import numpy as np
from numpy.random import Generator

from tumortracer_tools.arrays import Array, Indices, Mask, Matrix
from tumortracer_tools.features.encoding.noise import chance, normal, thinned, uniform
from tumortracer_tools.features.encoding.sampling import Batch, Pool, TrainingSet

from .definitions import INPUT, choose, has_drivers
from .panels import random_panels
from .spectrum import mixture

_DONORS, _FEWEST_EXOMES = 8, 10
_RANDOM_PANELS, _ON_RANDOM_PANEL = 1000, 0.4
_MISSED_IN_EXOME, _MISSED_ON_PANEL = 0.22, 0.04  # share of mutated genes
_BORROWED_SPECTRUM = 0.5
_HOTSPOT_PANELS, _DRIVERS_ONLY, _WITH_GAPS, _WITHOUT_PROMOTER = 0.02, 0.06, 0.1, 0.15
_TOTALS = ("stated_burden", "events", "sbs6", "sbs96")
# What filters let through: formalin, oxidation in the library, noise, and rare germline variants.
_FALSE_CALLS = np.array(
    [
        mixture({r".\[C>T\].": 1, r".\[C>T\]G": 1}),
        mixture({r".\[C>A\].": 1, r"C\[C>A\]G": 6}),
        mixture({r".*": 1}),
        mixture({r".*": 1, r".\[C>T\].": 2, r".\[C>T\]G": 22, r".\[T>C\].": 3}),
    ]
)
_GERMLINE = len(_FALSE_CALLS) - 1


class CallsAugmenter:
    def __init__(self, training: TrainingSet) -> None:
        self.definitions, genes, self._gene_of = choose(training)
        self.input = INPUT
        seen: dict[str, Array] = {}
        self._seen = seen
        for name, wanted in self.definitions.measurements.items():
            values = training.read({name: wanted})[name]
            is_flag = name in self._gene_of or name == "covered"
            seen[name] = values > 0 if is_flag else np.nan_to_num(values)
        usable, on_panel = has_drivers(training), seen["calls_panel"][:, 0] > 0
        seen["covered"] = (seen["covered"] | (seen["mutations"] > 0)) & usable[:, None]
        is_exome = ~on_panel & (seen["stated_burden"][:, 0] > 0)
        self._with_genes = Pool(training, usable)
        self._with_spectrum = Pool(training, is_exome & seen["sbs6"].any(axis=1))
        self._with_promoter = Pool(training, seen["covered"][:, -1])
        self._rates = self.definitions.arrays["gene_rates"]
        # Hypermutated tumours hold most mutations, so these rates are those of passengers.
        exomes = is_exome & usable if (is_exome & usable).any() else usable
        counts = seen["mutations"][exomes].sum(axis=0) + 0.01
        self._passenger_shares = counts / counts.sum()
        self._in_cancer_genes = counts.sum() / max(
            seen["stated_burden"][exomes].sum(), counts.sum()
        )
        self._exomes = self._exome_donors(training, is_exome, usable & on_panel)
        self._is_main = np.isin(range(len(genes)), self.definitions.constants["main_genes"])

        assays = (info.assay for info in training.cohort.tables["calls"].samples.values())
        real = Counter(assay for assay in assays if assay.kind == "panel")
        imagined = random_panels(self._rates, _RANDOM_PANELS, np.random.default_rng(0))
        self._panels = np.vstack([imagined, *([*map(assay.measures, genes)] for assay in real)])
        odds = np.sqrt(list(real.values()))
        odds = np.append(
            np.full(_RANDOM_PANELS, _ON_RANDOM_PANEL / _RANDOM_PANELS),
            (1 - _ON_RANDOM_PANEL) * odds / max(odds.sum(), 1),
        )
        self._panel_odds = odds / odds.sum()

    def _exome_donors(self, training: TrainingSet, is_exome: Mask, on_panel: Mask) -> Indices:
        """For each panel sample, exomes that could have given its number and kinds of mutation.

        They are of its class where that has enough; an exome is its own donor.
        """
        seen, rng = self._seen, np.random.default_rng(0)
        donors = np.tile(np.arange(len(is_exome))[:, None], _DONORS)
        spectra = seen["sbs96"] + 10 * self.definitions.arrays["mean_spectrum"]
        spectra = np.log(spectra / spectra.sum(axis=1, keepdims=True))
        for label in range(len(training.classes) if is_exome.any() else 0):
            alike = is_exome & (training.class_of == label)
            exomes = np.flatnonzero(alike if alike.sum() >= _FEWEST_EXOMES else is_exome)
            exomes = rng.permutation(exomes)[:2000]
            rows = np.flatnonzero(on_panel & (training.class_of == label))
            reach = seen["covered"][rows] @ self._passenger_shares[:, None] * self._in_cancer_genes
            expected = 2 + reach * seen["stated_burden"][exomes].T  # two drivers, and passengers
            count = seen["mutations"][rows].sum(axis=1, keepdims=True)
            fit = count * np.log(expected) - expected + seen["sbs96"][rows] @ spectra[exomes].T
            # Halved, as drivers and another pipeline make a panel's calls a poor sample.
            fit = fit / 2 + np.log(training.weight[exomes]) + rng.gumbel(size=fit.shape)
            best = np.argsort(-fit, axis=1)[:, np.arange(_DONORS) % len(exomes)]
            donors[rows] = exomes[best]
        return donors

    def draw(self, batch: Batch, rng: Generator) -> dict[str, Array]:
        count, seen, on_panel = len(batch.samples), self._seen, batch.on_panel[:, None]
        samples = self._with_genes.same_or_donor(batch, rng)
        exome = self._exomes[samples, rng.integers(_DONORS, size=count)]
        found = self._completed(samples, exome, batch.classes, rng)
        covered = self._assays(batch.on_panel, rng)
        missed = chance(rng, np.where(on_panel, _MISSED_ON_PANEL, _MISSED_IN_EXOME), covered.shape)
        # Some reports list only drivers, and some panels only the hotspots of common ones.
        only_hotspots = on_panel & chance(rng, _HOTSPOT_PANELS, (count, 1))
        only_drivers = only_hotspots | (on_panel & chance(rng, _DRIVERS_ONLY, (count, 1)))
        self._keep_genes(found, covered & ~missed & (self._is_main | ~only_drivers))
        found["covered"] = covered & ~only_hotspots
        # Without a reference or annotation, a nonsense call passes for missense.
        unread = 0.5 * chance(rng, 0.12, (count, 1))
        found["truncations"] &= ~chance(rng, unread, found["truncations"].shape)

        borrows = ~self._with_spectrum.eligible[exome] | chance(rng, _BORROWED_SPECTRUM, count)
        borrows &= self._with_spectrum.has_class[batch.classes]
        exome = np.where(borrows, self._with_spectrum.draw(batch.classes, rng), exome)
        totals = {name: seen[name][np.where(batch.on_panel, samples, exome)] for name in _TOTALS}
        found |= self._other_caller(found, totals, covered, on_panel, rng)
        found["fractions"] = self._fractions(found, rng)
        return found | {"calls_panel": on_panel}

    def _completed(
        self, samples: Indices, exome: Indices, classes: Indices, rng: Generator
    ) -> dict[str, Array]:
        seen, by_gene = self._seen, ("mutations", "fractions", *self._gene_of)
        found = {name: seen[name][samples] for name in by_gene}
        known = seen["covered"][samples]
        promoter = self._with_promoter
        for donors in (
            exome,
            np.where(promoter.has_class[classes], promoter.draw(classes, rng), samples),
        ):
            borrowed = {name: seen[name][donors] for name in by_gene}
            self._keep_genes(borrowed, seen["covered"][donors] & ~known)
            found = {name: found[name] + borrowed[name] for name in by_gene}
            known |= seen["covered"][donors]
        return found

    def _keep_genes(self, found: dict[str, Array], kept: Mask) -> None:
        for name in found:
            found[name] *= np.take(kept, self._gene_of[name], 1) if name in self._gene_of else kept

    def _assays(self, on_panel: Mask, rng: Generator) -> Mask:
        count = len(on_panel)
        covered = self._panels[rng.choice(len(self._panels), count, p=self._panel_odds)]
        # A large panel, too, may lack a common driver.
        covered &= ~chance(rng, 0.15 * chance(rng, _WITH_GAPS, (count, 1)), covered.shape)
        covered[~on_panel] = True
        covered[:, -1] = chance(rng, np.where(on_panel, 1 - _WITHOUT_PROMOTER, 0.15), count)
        return covered

    def _other_caller(
        self,
        found: dict[str, Array],
        totals: dict[str, Matrix],
        covered: Mask,
        on_panel: Array,
        rng: Generator,
    ) -> dict[str, Array]:
        """The counts of all calls, from a caller of another sensitivity and with false calls."""
        count, burden = len(covered), np.maximum(totals["stated_burden"], 1)
        # Metastases carry more mutations, and an impure biopsy loses most of them.
        gain = np.exp(0.1 + 0.45 * normal(rng, (count, 1)))
        gain *= np.where(chance(rng, 0.08, (count, 1)), uniform(rng, 0.1, 0.6, count), 1)
        gain = np.where(on_panel, found["mutations"].sum(axis=1, keepdims=True) / burden, gain)
        kind = rng.integers(len(_FALSE_CALLS), size=(count, 1))
        # In an exome's worth of sequence. Germline variants do not scale with the tumour's own.
        false = np.where(on_panel, 80, burden) * uniform(rng, 0, 0.6, count)
        false = np.where(kind == _GERMLINE, 500 * uniform(rng, 0, 1, count) ** 3, false)
        false *= chance(rng, 0.4, (count, 1))
        extra = false + np.where(on_panel, 0, burden * np.maximum(gain - 1, 0))
        hits = chance(rng, extra * self._in_cancer_genes * self._passenger_shares, covered.shape)
        hits &= covered
        false = np.where(on_panel, hits.sum(axis=1, keepdims=True), false)

        # An exome's spectrum holds silent calls too; a panel's is as large as its burden.
        snvs = np.maximum(totals["sbs6"].sum(axis=1, keepdims=True), burden)
        kept = np.where(on_panel, gain * burden / snvs, np.minimum(gain, 1) * 0.7)
        contexts = thinned(totals["sbs96"], kept, rng)
        scale = np.where(on_panel, 1, kept * snvs / (burden * np.maximum(gain, 0.05)))
        contexts += rng.poisson(false * scale * _FALSE_CALLS[kind[:, 0]])
        without_context = np.maximum(totals["sbs6"] - _by_substitution(totals["sbs96"]), 0)
        sbs6 = _by_substitution(contexts) + thinned(without_context, kept, rng)
        # References and capture kits leave some contexts unknown, or all.
        known = uniform(rng, -0.1, 1.6, count).clip(0, 1) * np.exp(0.2 * normal(rng, (count, 96)))
        events = totals["events"] * gain * np.exp(0.6 * normal(rng, totals["events"].shape))
        events = np.where(on_panel, thinned(totals["events"], gain, rng), events)
        events[:, :3] *= chance(rng, 0.88, (count, 1))  # some callers report no indels
        return {
            "mutations": found["mutations"] + hits,
            "stated_burden": np.ceil(burden * gain + false - 1e-3).astype(np.float32),
            "events": events.astype(np.float32),
            "sbs6": sbs6,
            "sbs96": thinned(contexts, known, rng),
        }

    def _fractions(self, found: dict[str, Array], rng: Generator) -> Matrix:
        """A call without read counts gets some by chance, so that having them says nothing."""
        fractions: Matrix = found["fractions"]
        count = len(fractions)
        row, gene = np.nonzero((found["mutations"] > 0) & (fractions == 0))
        level = uniform(rng, 0.1, 0.5, count)[row, 0]
        fractions[row, gene] = (level * np.exp(0.4 * normal(rng, row.shape))).clip(max=0.95)
        purity = np.where(chance(rng, 0.25, (count, 1)), uniform(rng, 0.2, 1, count), 1)
        return np.asarray(fractions * (purity * chance(rng, 0.8, (count, 1))), np.float32)


def _by_substitution(contexts: Matrix) -> Matrix:
    return np.asarray(contexts.reshape(-1, 6, 16).sum(axis=2))
