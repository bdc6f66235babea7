"""Gene expression as a kind of evidence."""

from tumortracer_tools.modalities.expression.augmenter import ExpressionAugmenter
from tumortracer_tools.modalities.expression.findings import findings
from tumortracer_tools.modalities.expression.gene_sets import with_fewer_genes
from tumortracer_tools.modalities.modality import Check, Modality

EXPRESSION = Modality(
    kind="expression",
    words="expression",
    encoder="expression",
    shown=1,
    augmenter=ExpressionAugmenter,
    findings=findings,
    parts={"expression": "expression"},
    terms=["expression", "expression * log(max(genes_expressed, 1) / 1000)"],
    unusable="too few of the genes that the model knows have an expression value",
    pattern=Check(
        "exp(expression_misfit)",
        "the expression is unlike any tissue's, as if the values were beside the wrong genes",
    ),
    reduced=with_fewer_genes,
)
