"""What the readers of small variants, structural variants and copy number share about VCF."""
