"""The model's features of calls, and training examples for them."""
