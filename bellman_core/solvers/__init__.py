"""The backup, the trace, planning, learning and the walk."""
