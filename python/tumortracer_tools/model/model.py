"""A model as its file holds it: a manifest and graphs."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tumortracer_tools.features.names import GENE
from tumortracer_tools.taxonomy import named_sites

from .graph import Graph
from .manifest import Ensemble, Manifest, Toome, encoded


@dataclass(repr=False)
class StoredModel:
    manifest: Manifest
    graphs: dict[str, Graph] = field(default_factory=dict)
    manifest_text: bytes = b""  # of the file that it came from, which saves encoding it again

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
        return named_sites(self.classes)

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
        digest = hashlib.sha256(self.manifest_text or encoded(self.manifest)[0])
        for graph in self.graphs.values():
            digest.update(graph.test_output.tobytes())
        return digest.hexdigest()[:12]

    @property
    def expression_genes(self) -> list[str]:
        """The genes whose expression the model always reads. Others count if few are measured."""
        genes, core = self.ranked_genes
        return sorted(genes[:core])

    @property
    def ranked_genes(self) -> tuple[list[str], int]:
        """Every gene whose expression it can read, and how many leading ones it always reads."""
        method = self.manifest.method
        genes: list[str] = []
        if isinstance(method, Toome):
            for by_kind in method.medians.values():
                genes += by_kind.get("expression", ())
        elif isinstance(method, Ensemble):
            for measured in method.definitions.measurements.values():
                if measured.kind == "expression":
                    genes += [n.removeprefix(GENE) for n in measured.names if n.startswith(GENE)]
                if measured.factors:
                    return genes, measured.factors.core
        return sorted(set(genes)), len(set(genes))
