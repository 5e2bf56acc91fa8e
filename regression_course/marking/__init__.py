"""`course mark`: the gradebook in a browser. Nothing here runs a student's code."""
