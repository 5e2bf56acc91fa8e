"""`course check`: a student's own view of their points."""
