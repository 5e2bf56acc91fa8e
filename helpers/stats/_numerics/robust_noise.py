"""How large the noise is, judged from the residuals of a robust line."""

import math
from typing import NamedTuple

import numpy as np

from .arrays import Array

DOF_SHARE = 0.6  # a robust scale is noisier than s, as if it came from fewer points


class Noise(NamedTuple):
    effective_sd: float  # stands for s in the errors of least squares
    good_sd: float  # that of a good point
    scale: float
    dof: float  # of Student's t


def robust_noise(
    u: Array, weights: Array, scale: float, k: float, huber: bool, rounding: float | None
) -> Noise:
    """`u` holds the residuals' sizes over the scale. `rounding` is None if the errors are known."""
    n, kept = len(u), int(np.count_nonzero(weights))
    variance = _variance_factor(u, weights, k, huber) * scale**2
    if rounding is None:
        least = _gaussian_factor(k, huber) * n / kept
        return Noise(math.sqrt(np.fmax(variance, least)), 1.0, scale, math.inf)
    dof = max(DOF_SHARE * (kept - 2), 1)
    if n == 2:
        return Noise(math.nan, math.nan, math.nan, dof)
    if scale <= 100 * rounding:  # most points lie exactly on the line
        return Noise(0.0 if scale * u.max() <= 100 * rounding else math.nan, 0.0, 0.0, dof)
    spread = 1.0 if huber else math.sqrt(np.sum(u[weights > 0] ** 2) / max(kept - 2, 1))
    return Noise(math.sqrt(variance), scale * spread, scale, dof)


def _variance_factor(u: Array, weights: Array, k: float, huber: bool) -> float:
    """mean(ψ²) / mean(ψ′)² (Huber, Robust Statistics, 1981), where ψ is the influence function."""
    n, near = len(u), np.minimum(u / k, 1) ** 2
    psi, psi_prime = u * weights, 1.0 * (u <= k) if huber else (1 - near) * (1 - 5 * near)
    if n == 2 or psi_prime.mean() <= 0:
        return math.nan
    small_sample = 1 + 2 / n * psi_prime.var() / psi_prime.mean() ** 2
    return float((small_sample / psi_prime.mean()) ** 2 * (psi @ psi) / (n - 2))


def _gaussian_factor(k: float, huber: bool) -> float:
    """The same for Gaussian noise: the variance, relative to that of least squares."""
    if not huber:
        return 1 / 0.95
    inside = math.erf(k / math.sqrt(2))
    edge = k * math.sqrt(2 / math.pi) * math.exp(-k * k / 2)
    return (inside - edge + k * k * (1 - inside)) / inside**2
