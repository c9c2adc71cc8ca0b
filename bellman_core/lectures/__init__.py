"""Many scenes as one film: the lecture file, its cards, and the drawing of it in parallel."""
