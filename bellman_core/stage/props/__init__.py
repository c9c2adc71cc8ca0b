"""Drawings that particular scenes need, from signposts to see-saws."""
