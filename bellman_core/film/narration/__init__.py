"""Captions spoken aloud, or recordings of them, at a standard loudness."""
