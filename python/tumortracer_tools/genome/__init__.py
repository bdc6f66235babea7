"""Builds, contigs, genes, transcripts, sequence and consequences."""
