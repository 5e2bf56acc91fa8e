"""HTML for students and markers alike: a notebook's text, an answer, and the feedback page."""
