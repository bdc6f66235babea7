"""Adapting a model to a lab's own cases. docs/training.md describes the method."""
