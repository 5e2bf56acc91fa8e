"""Tuned and delicate routines: arrays in, arrays out. They import nothing else of helpers."""
