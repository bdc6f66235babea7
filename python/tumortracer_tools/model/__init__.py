"""Model files and prediction. Nothing here imports scikit-learn."""
