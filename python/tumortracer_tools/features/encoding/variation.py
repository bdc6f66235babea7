"""How far training examples stray from the real tumours that they are drawn from."""

from dataclasses import dataclass, field


@dataclass
class ExpressionVariation:
    """Each is a share of the examples, unless its line says otherwise."""

    clean: float = 0.25  # which get only a little of a platform's distortions
    clean_roughness: float = 0.4  # the largest share of those that they get
    metastatic: float = 0.6  # which lose their own organ's tissue, and gain another's
    most_normal: float = 0.9  # the largest share of that tissue in a biopsy
    unknown: float = 0.23  # of the class of normal tissue, which are blends of two cancers
    like_a_tumour: float = 0.6  # of the normal tissues, which are partly like their organ's cancer
    # Which genes are measured: a cancer's markers, a training study's, the core genes or any.
    gene_sets: dict[str, float] = field(
        default_factory=lambda: {"markers": 0.1, "source": 0.5, "core": 0.32, "any": 0.08}
    )
    thinned: float = 1  # times the usual share of those sets, which keep only some of their genes
    source_exponent: float = 0.5  # of a study's size, for the odds of its genes
    overlap_exponent: float = 0.5  # of the share of those genes that a sample has, for its odds


def _nearly_real() -> ExpressionVariation:
    return ExpressionVariation(
        clean=0.85,
        clean_roughness=0.15,
        metastatic=0.3,
        most_normal=0.8,
        unknown=0,
        like_a_tumour=0.3,
        gene_sets={"source": 0.65, "core": 0.35},
        thinned=0.5,
        source_exponent=1,
        overlap_exponent=3,
    )


@dataclass
class Variation:
    """Each is a share of the examples, unless its line says otherwise."""

    factors: ExpressionVariation = field(default_factory=ExpressionVariation)
    genes: ExpressionVariation = field(default_factory=_nearly_real)
    # Calls
    random_panels: float = 0.3  # of the panel examples; the others have a training study's genes
    promoter_on_panel: float = 0.85  # of the panel examples, which measure the TERT promoter
    promoter_in_exome: float = 0.15
    missed_on_panel: float = 0.04  # of the mutated genes
    missed_in_exome: float = 0.2
    thinned_exomes: float = 0.5  # of the exome examples, which get a less sensitive caller
    least_kept: float = 0.3  # of their calls
    borrowed_passengers: float = 0.7  # from another exome of the class, so none is learned by heart
    second_causes: float = 1  # times the shares in data/calls/second_causes.toml
    without_indels: float = 0.1
    without_contexts: float = 0.1
    without_fractions: float = 0.3
    diluted: float = 0.25  # whose allele fractions are those of a less pure biopsy
    # Copy number
    only_gene_calls: float = 0.25  # of the panel examples
    with_gene_calls: float = 0.5  # of the other panel examples
    borrowed_profiles: float = 0.7  # from another tumour of the class than the calls are
    stretch: float = 0.4  # standard deviation of the log of a profile's scale
    noisy_profiles: float = 0.6
    depth_noise: float = 0.06  # the largest standard deviation of each part of their noise
    stray_genes: float = 0.05  # their largest share of genes with a false change
    flipped: float = 0.03  # which get any tumour's profile, upside down
    # A genome's spectrum
    genome_sensitivity: float = 0.5  # standard deviation of the log of its scale
    genome_causes: float = 0.3  # which get up to as many calls again from a second cause
    # A printed report
    genes_only: float = 0.15  # which name no change and no partner
    without_section: float = 0.2  # which leave out copy number, and likewise fusions
    unprinted_findings: float = 0.6  # the largest share of those that a vendor leaves out
    with_biomarkers: float = 0.5  # which may state TMB and MSI
    tmb_noise: float = 0.4  # standard deviation of its log
