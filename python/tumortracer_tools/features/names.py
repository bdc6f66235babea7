"""The name of every feature, defined once. docs/outputs.md gives their meanings."""

from collections.abc import Iterable


class Family(str):
    """The prefix that a family of features shares, such as `gene:`."""

    def of(self, members: Iterable[str]) -> list[str]:
        # pandas and numpy hand over all their members many times faster than one by one.
        names = members.tolist() if hasattr(members, "tolist") else members
        return [self + name for name in names]


GENE = Family("gene:")  # a count of mutations, a log2 ratio or TPM, by the table's kind

# Calls
BURDEN = Family("burden:")
NONSYNONYMOUS, SILENT, INDEL_SHARE = BURDEN.of(["nonsynonymous", "silent", "indel_share"])
COUNT = Family("count:")
COUNTED_EVENTS = (
    "insertion",
    "deletion",
    "long_deletion",
    "doublet",
    "doublet_CC>TT",
    "doublet_CC>AA",
)
TRUNCATING = Family("truncating:")
FRACTION = Family("fraction:")
HOTSPOT = Family("hotspot:")
SBS6 = Family("sbs6:")
SBS96 = Family("sbs96:")

# Calls of a whole genome, coding or not
GENOME_BURDENS = BURDEN.of(["genome_snvs", "genome_doublets", "genome_indels"])
GENOME_SBS96 = Family("genome_sbs96:")
DBS78 = Family("genome_dbs78:")
ID83 = Family("genome_id83:")
DENSITY = Family("density:")

# Segments
ARM = Family("arm:")
BIN = Family("bin:")
CALL = Family("call:")
EXON_LOSS = Family("exon_loss:")
SUMMARY = Family("summary:")
COVERED_SHARE, ALTERED_SHARE = SUMMARY.of(["covered_share", "altered_share"])

# Fusions
FUSION = Family("fusion:")  # two symbols in alphabetical order, joined by "::"
REARRANGED = Family("rearranged:")
INTRAGENIC = Family("intragenic:")

# A printed report, beside those of calls, segments and fusions that its words give
VUS = Family("vus:")  # how many of a gene's mutations are said to be of unknown significance
UNMEASURED = Family("unmeasured:")  # a kind of finding that its format cannot hold
TMB = BURDEN + "per_megabase"
TMB_HIGH, MSI_HIGH = SUMMARY.of(["tmb_high", "msi_high"])
