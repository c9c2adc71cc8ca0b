"""From a trace to what is shown: worked backups, number strings, captions. No Manim."""
