"""What an assay measured, so that an unsequenced gene is never read as wild type."""

from dataclasses import dataclass
from typing import Literal

# Listed among an assay's genes when it covers the two TERT promoter hotspots.
TERT_PROMOTER = "TERT_promoter"


@dataclass(frozen=True)
class Assay:
    name: str
    kind: Literal["exome", "genome", "panel", "transcriptome"]
    genes: frozenset[str] = frozenset()  # current symbols; panels only

    def measures(self, gene: str) -> bool:
        if self.kind == "panel":
            return gene in self.genes
        return gene != TERT_PROMOTER or self.kind == "genome"


EXOME = Assay("exome", "exome")
GENOME = Assay("genome", "genome")
TRANSCRIPTOME = Assay("transcriptome", "transcriptome")
