"""Draws any Manim scene and writes it out. Knows nothing of MDPs."""
