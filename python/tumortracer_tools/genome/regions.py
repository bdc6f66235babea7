"""A set of regions in the genome, such as a panel's targets."""

from dataclasses import dataclass, field

import numpy as np

from tumortracer_tools.arrays import Ints, Mask

from .transcripts import Transcripts, merged


@dataclass(frozen=True)
class Regions:
    """Disjoint half-open intervals of loci. They are held as bytes, so that they can be a key."""

    edges: bytes = field(repr=False)

    @classmethod
    def of(cls, start: Ints, end: Ints) -> "Regions":
        return cls(np.stack(merged(start, end)).astype(np.int64).tobytes())

    def bases_within(self, start: Ints, end: Ints) -> Ints:
        """How many bases of each interval are covered."""
        starts, ends = np.frombuffer(self.edges, np.int64).reshape(2, -1)
        total = np.cumsum(ends - starts)

        def bases_before(at: Ints) -> Ints:
            last = np.searchsorted(starts, at, side="right") - 1
            return np.where(last < 0, 0, total[last] - (ends[last] - at).clip(0))

        return bases_before(end) - bases_before(start)

    def touches(self, start: Ints, length: Ints | int = 1) -> Mask:
        return self.bases_within(start, start + length) > 0

    def coding_bases(self, genes: Transcripts) -> Ints:
        """How many bases of each transcript's CDS are covered."""
        covered = self.bases_within(genes.start, genes.end)
        return np.bincount(genes.gene, covered, len(genes.symbol)).astype(np.int64)
