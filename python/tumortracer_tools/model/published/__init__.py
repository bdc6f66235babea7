"""Prediction with the two published methods. papers/ fits them."""
