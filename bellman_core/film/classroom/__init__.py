"""A finished film to step through: as a page, a deck or a handout."""
