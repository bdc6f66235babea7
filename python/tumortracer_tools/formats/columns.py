"""The names under which tools and people write the same column, best first.

Names are compared by `key`. A layout with a name of its own adds it: `("id", *SAMPLE)`.
"""

import re
from functools import lru_cache
from itertools import product

Names = tuple[str, ...]


def combined(*parts: Names) -> Names:
    """Every name that has one word of each part, in order."""
    return tuple("_".join(filter(None, words)) for words in product(*parts))


SAMPLE = ("sample", "sample_id", "sample_name", "tumor_sample_barcode", "tumour_sample_barcode")
CHROM = ("chromosome", "chrom", "chr", "contig", "seqnames", "chromosome_name")
START = (
    *("start", "loc.start", "start_pos", "start_position", "start_bp", "start_position_bp"),
    *("chr_start", "chrom_start", "chromosome_start", "seg_start", "segment_start", "begin"),
)
END = (
    *("end", "loc.end", "end_pos", "end_position", "end_bp", "end_position_bp"),
    *("chr_stop", "chr_end", "chrom_end", "chromosome_end", "seg_end", "segment_end", "stop"),
)
POSITION = (
    *("position", "pos", *START),
    *combined(("genomic", "genome", "chr", "chromosome"), ("position", "pos", "coordinate")),
    "coordinate",
)
_ALLELE = ("allele", "", "base", "nt", "nucleotide", "seq", "sequence", "call")
REFERENCE = (
    *("reference_allele", "ref_allele"),
    *combined(("ref", "reference", "wt", "wild_type"), _ALLELE),
)
ALTERNATE = (
    *("tumor_seq_allele2", "tumour_seq_allele2", "alternate_allele", "alternative_allele"),
    *("alt_allele", "variant_allele", "mutant_allele"),
    *combined(("alt", "alternate", "alternative"), _ALLELE),
    *("mutated_to_allele", *combined(("tumor", "tumour"), ("seq_allele", "allele"))),
    *combined(("var", "mut", "mutant", "mutated", "obs", "observed"), _ALLELE),
    # Alone, these two more often head a protein change.
    *combined(("variant", "mutation"), (*_ALLELE[2:], "")),
)
GENE = (
    *("gene_id", "ensembl_gene_id", "ensembl_id", "ensembl", "hugo_symbol", "hgnc_symbol"),
    *("gene_symbol", "symbol", "gene_name", "gene", "genes", "name", "target_id", "description"),
    *("entrez_gene_id", "entrez_id", "entrez", "locus_id"),
)


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A column's name without case or punctuation, so that `loc.start` is `locstart`."""
    return re.sub(r"[\W_]", "", name.lower())
