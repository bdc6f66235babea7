"""Gene expression as a kind of evidence."""

from tumortracer_tools.features.encoding.modality import Check, Modality

from .augmentation.augmenter import FactorsAugmenter, GenesAugmenter
from .augmentation.gene_sets import with_fewer_genes
from .profiles import profiles

MODALITY = Modality(
    kind="expression",
    words="expression",
    encoder="expression",
    shown=1,
    augmenter=FactorsAugmenter,
    further={"expression_genes": GenesAugmenter},
    profiles=profiles,
    parts={"expression": "expression"},
    terms=[
        "expression",
        "expression * log(max(genes_expressed, 1) / 1000)",
        "expression * expression_misfit",
    ],
    unusable="too few of the genes that the model knows have an expression value",
    pattern=Check(
        "exp(expression_misfit)",
        "the expression is unlike any tissue's, as if the values were beside the wrong genes",
    ),
    reduced=with_fewer_genes,
)
