"""A model: its manifest and its graphs, and what can be asked of it."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from tumortracer_tools.features.cohort import Features, as_cohort
from tumortracer_tools.features.frames import PathOrFrame
from tumortracer_tools.features.names import GENE
from tumortracer_tools.features.options import Clinical, PathLike
from tumortracer_tools.model.graph import Graph
from tumortracer_tools.model.manifest import Ensemble, Manifest, Toome, encoded
from tumortracer_tools.taxonomy import OTHER

if TYPE_CHECKING:
    from tumortracer_tools.report.notebook import Explanation


@dataclass(repr=False)
class Model:
    manifest: Manifest
    graphs: dict[str, Graph] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Model({self.name!r}, {self.method}, {len(self.sites)} sites)"

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def method(self) -> str:
        return str(self.manifest.method.__struct_config__.tag)

    @property
    def classes(self) -> dict[str, str]:
        """Each cancer type's site."""
        return self.manifest.classes

    @property
    def sites(self) -> list[str]:
        return sorted(set(self.classes.values()) - {OTHER})

    @property
    def accuracy(self) -> dict[str, dict[str, Any]]:
        """Held-out figures, by input combination."""
        return self.manifest.accuracy

    @property
    def provenance(self) -> dict[str, Any]:
        return self.manifest.provenance

    @cached_property
    def fingerprint(self) -> str:
        """Tells apart two models of one name: their manifests or their graphs' answers differ."""
        digest = hashlib.sha256(encoded(self.manifest)[0])
        for graph in self.graphs.values():
            digest.update(graph.test_output.tobytes())
        return digest.hexdigest()[:12]

    @property
    def expression_genes(self) -> list[str]:
        """The genes whose expression the model always reads. A small set's others count too."""
        genes, core = self.ranked_genes
        return sorted(genes[:core])

    @property
    def ranked_genes(self) -> tuple[list[str], int]:
        """All those whose expression it can read, and how many of the first it always does."""
        method = self.manifest.method
        genes: list[str] = []
        if isinstance(method, Toome):
            genes = [gene for own in method.medians.values() for gene in own.get("expression", ())]
        elif isinstance(method, Ensemble):
            for own in method.definitions.measurements.values():
                if own.kind == "expression":
                    genes += [n.removeprefix(GENE) for n in own.names if n.startswith(GENE)]
                if own.factors:
                    return genes, own.factors.core
        return sorted(set(genes)), len(set(genes))

    def predict(
        self, features: Features, samples: PathOrFrame | None = None, **clinical: Unpack[Clinical]
    ) -> pd.DataFrame:
        """The columns of predictions.tsv.

        `samples` is a sheet of what is known of the patients. For a single sample, its columns
        can be keywords: `sex`, `biopsy_site`, `age`, `histology` and `excluded_sites`.
        """
        from tumortracer_tools.model.predict import predict

        return predict(self, as_cohort(features, samples, **clinical))

    def explain(
        self, features: Features, samples: PathOrFrame | None = None, **clinical: Unpack[Clinical]
    ) -> "Explanation":
        """Each tumour's report, which a notebook shows."""
        from tumortracer_tools.report.notebook import Explanation

        return Explanation(self, as_cohort(features, samples, **clinical))

    def save(self, path: PathLike) -> None:
        from tumortracer_tools.model.file import save_model

        save_model(self, Path(path))
