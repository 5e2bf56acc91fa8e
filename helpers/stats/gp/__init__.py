"""Gaussian processes. Read `kernels`, `process`, `tuning` and `tuned`, in that order."""

from . import kernels as kernels  # `helpers.kernels` is looked up as an attribute of this package
