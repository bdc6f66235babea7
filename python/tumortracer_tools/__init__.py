"""Name a tumour's tissue of origin from somatic calls, copy number and expression."""

__version__ = "0.1.0"
