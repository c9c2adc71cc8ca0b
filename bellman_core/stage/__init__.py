"""The kit that scenes are built from."""
