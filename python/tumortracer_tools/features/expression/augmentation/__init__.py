"""Training examples of expression, put together from the parts of real samples."""
