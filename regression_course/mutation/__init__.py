"""Test an exercise's cases, by trying them on slightly wrong versions of its answer."""
