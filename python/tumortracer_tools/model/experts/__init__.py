"""The ensemble's experts. Each turns the inputs it understands into one matrix for its graphs."""
