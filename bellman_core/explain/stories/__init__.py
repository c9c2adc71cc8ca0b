"""For each scene: what it shows of a trace, and what it can truly say of it."""
