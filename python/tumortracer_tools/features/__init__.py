"""Feature tables, and how each kind of input becomes one."""
