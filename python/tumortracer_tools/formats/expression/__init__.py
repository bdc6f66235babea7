"""Expression from any quantifier, told apart by its columns.

A reader is a module with `recognises(table)` and `read(table)`.
"""

from pathlib import Path

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.delimited import open_table
from tumortracer_tools.formats.expression import gdc_star, headerless, matrix, rsem, salmon
from tumortracer_tools.formats.expression.records import Expression

READERS = (salmon, rsem, gdc_star, headerless, matrix)


def read_expression(path: Path) -> Expression:
    table = open_table(path)
    if table.has("CHROM", "POS", "REF", "ALT"):
        raise InputError("holds variants, not expression; give it as calls", path)
    reader = next(reader for reader in READERS if reader.recognises(table))
    expression: Expression = reader.read(table)
    return expression
