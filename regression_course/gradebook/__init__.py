"""The term's gradebook: one SQLite file, and the scores, sheets and uploads that come from it.

Nothing here runs a student's code, so it works on any system.
"""
