"""Fitting, validation and export: the only importer of scikit-learn."""
