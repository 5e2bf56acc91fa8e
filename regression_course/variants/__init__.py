"""Each student's own variant of a problem set: drawing, proving, storing and choosing it."""
