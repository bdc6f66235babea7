"""What an assay measured, so that an unsequenced gene is never read as wild type."""

from dataclasses import dataclass
from typing import Literal, get_args

from tumortracer_tools.genome.regions import Regions

# Listed among an assay's genes when it covers the two TERT promoter hotspots.
TERT_PROMOTER = "TERT_promoter"
AssayKind = Literal["exome", "genome", "panel", "transcriptome"]
ASSAY_KINDS = list(get_args(AssayKind))


@dataclass(frozen=True)
class Assay:
    """Only a panel lists genes."""

    name: str
    kind: AssayKind
    genes: frozenset[str] = frozenset()  # current symbols, where no call means wild type
    partial_genes: frozenset[str] = frozenset()  # their calls count, but no call says nothing
    targets: Regions | None = None  # a BED file's intervals, which no feature table stores

    def measures(self, gene: str) -> bool:
        if self.kind == "panel":
            return gene in self.genes
        return gene != TERT_PROMOTER or self.kind == "genome"


EXOME = Assay("exome", "exome")
GENOME = Assay("genome", "genome")
TRANSCRIPTOME = Assay("transcriptome", "transcriptome")
