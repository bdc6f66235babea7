"""One reader a file format; each returns the same plain records."""
