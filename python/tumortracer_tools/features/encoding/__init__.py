"""What every kind of evidence uses to become a model's columns and training examples."""
