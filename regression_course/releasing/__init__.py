"""The parts of a handout."""
