"""Scoring predictions against labels. Nothing here imports scikit-learn."""
