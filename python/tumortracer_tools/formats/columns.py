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
# In a table of findings, whose they are. Missing this column would merge patients into one.
SAMPLE_OR_PATIENT = SAMPLE + combined(
    ("sample", "tumor_sample", "tumour_sample", "specimen", "tumor", "tumour", "case", "patient"),
    ("id", "name", "barcode", "identifier", ""),
)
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
ENTREZ = ("entrez_gene_id", "entrez_id", "entrez", "locus_id")
GENE = (
    *("gene_id", "ensembl_gene_id", "ensembl_id", "ensembl", "hugo_symbol", "hgnc_symbol"),
    *("gene_symbol", "symbol", "gene_name", "gene", "genes", "name", "target_id", "description"),
    *ENTREZ,
)
# Both genes in one cell.
GENE_PAIR = (
    *combined(("fusion", "gene_fusion"), ("", "name", "gene", "genes", "pair", "partners")),
    *("gene_pair", "fusions", "rearrangement", "event_info"),
)


def partner(side: int, is_ordered: bool) -> Names:
    """Gene 1 or gene 2 of a pair, under the names that say which is 5', or those that do not."""
    genes = ("gene", "gene_symbol", "gene_name", "hugo_symbol", "symbol", "partner", "partner_gene")
    if not is_ordered:
        marks = (str(side), "ab"[side - 1], f"site{side}")
        # R turns Arriba's `#gene1` into `X.gene1`.
        more = (f"x.gene{side}", f"gene{side}_symbol", f"gene{side}_name")
        return (*combined(genes, marks), *combined(marks, genes), *more)
    end, word, *marks_of_end = (
        ("5", "five", "left", "start", "up", "upstream", "head", "h"),
        ("3", "three", "right", "end", "down", "downstream", "tail", "t"),
    )[side - 1]
    ends = (*combined((end, word), ("", "p", "prime", "end")), *marks_of_end)
    fusion_catcher = f"gene_{side}_symbol({end}end_fusion_partner)"
    return (*combined(ends, genes), *combined(genes, ends), fusion_catcher)


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A column's name without case or punctuation, so that `loc.start` is `locstart`."""
    return re.sub(r"[\W_]", "", name.lower())
