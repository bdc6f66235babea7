"""Telling the tumour's own calls from the rest, and calls that would mislead."""
