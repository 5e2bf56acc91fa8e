"""The posterior of the hyperparameters, and what it adds to a prediction's error.

The posterior is sampled at fixed places, not at random, so one data set always gives one answer.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np
from scipy.special import expit, logit, logsumexp, softmax

from ..arrays import Array
from .dense import column_products
from .likelihood import MarginalLikelihood, TrainingSet
from .scales import Scales
from .solvers import TooLarge
from .trust_region import maximise

NEARLY_GAUSSIAN = 500  # points; with so many the posterior is nearly Gaussian, and slow to sample
BATCH = 48  # samples between one update of the proposal and the next
MAX_KEPT = 300e6  # bytes of factorisations that are kept between predictions


class Posterior(MarginalLikelihood):
    """The log posterior, with any trend integrated out.

    The prior of each log hyperparameter is flat over a range, and falls exponentially outside it.
    With a range of no width, that is a half-Cauchy prior on the hyperparameter itself.
    """

    def __init__(self, data: TrainingSet, logs: Array, flat: Array) -> None:
        super().__init__(data, logs)
        self.flat, self.outside = flat, 2 * np.array([flat[0] - logs, logs - flat[1]])
        self.value -= np.logaddexp(0, self.outside).sum() / 2
        self.value -= np.linalg.slogdet(self.sums[1:, 1:]).logabsdet / 2

    def at(self, logs: Array) -> Posterior:
        return Posterior(self.data, logs, self.flat)

    def derivatives(self) -> tuple[Array, Array]:
        """Without the trend's small term: these only say where to sample."""
        gradient, curvature = super().derivatives()
        below, above = expit(self.outside)
        self.curvature = curvature + np.diag(2 * below * (1 - below) + 2 * above * (1 - above))
        return gradient + below - above, self.curvature


class Ensemble:
    """Weighted sets of log hyperparameters that stand for their posterior."""

    def __init__(self, best: MarginalLikelihood, scales: Scales) -> None:
        self.free, flat = scales.roles != "fixed", scales.flat_prior
        self.mode = maximise(Posterior(best.data, best.logs, flat), scales.bounds, tolerance=0.02)
        ends = flat[:, self.free]
        self.prior = ends.mean(axis=0), np.diag(np.ptp(ends, axis=0) ** 2 / 12 + 1)
        precision = self.mode.curvature[self.free][:, self.free] + np.linalg.inv(self.prior[1])
        self.gaussian = self.mode.logs[self.free], np.linalg.inv(precision)
        self.nearly_gaussian = len(best.data.x) >= NEARLY_GAUSSIAN
        self.kept: dict[int, Posterior] = {}

    def _at(self, free: Array) -> Posterior:
        logs = self.mode.logs.copy()
        logs[self.free] = free
        return self.mode.at(logs)

    def _log_density(self, free: Array) -> float:
        with suppress(TooLarge, np.linalg.LinAlgError):
            return self._at(free).value
        return -np.inf

    def sample(self, effective_size: int) -> tuple[Array, Array]:
        """Samples and their weights, by adaptive importance sampling with logistic proposals."""
        d = self.free.sum()
        proposals = [self.gaussian] if self.nearly_gaussian else [self.gaussian, self.prior]
        samples, densities = np.empty((0, d)), []
        for turn, uniform in enumerate(np.split(_evenly_spread(20 * BATCH, d), 20)):
            centre, covariance = proposals[turn]
            batch = centre + logit(uniform) @ _scale(covariance).T
            samples = np.vstack([samples, batch])
            densities += [self._log_density(free) for free in batch]
            if turn + 1 == len(proposals):
                proposed = logsumexp([_log_proposal(samples, *p) for p in proposals], axis=0)
                weights = softmax(densities - proposed)
                size = 1 / (weights @ weights)
                if size >= effective_size:
                    break
                trust = size / (size + d)  # a few heavy samples say little about the spread
                spread = np.cov(samples.T, aweights=weights, ddof=0)
                shrunk = trust * spread + (1 - trust) * self.gaussian[1]
                proposals.append((weights @ samples, shrunk))
        return samples, weights

    def quantiles(self, shares: list[float]) -> Array:
        """A row for each share, and a column for each log hyperparameter."""
        samples, weights = self.sample(60 if self.nearly_gaussian else 300)
        return np.quantile(samples, shares, axis=0, weights=weights, method="inverted_cdf")

    @cached_property
    def members(self) -> tuple[Array, Array]:
        """Few enough samples to predict with each, and their weights."""
        if (
            self.nearly_gaussian
        ):  # two points on each axis of the Gaussian, which have its mean and variance
            centre, covariance = self.gaussian
            axes = np.linalg.cholesky(len(centre) * covariance).T
            samples = np.vstack([centre + axes, centre - axes])
            weights = softmax([self._log_density(free) for free in samples])
            return samples[weights > 0], weights[weights > 0]
        # With few points the posterior is broad and needs more members, but each is quick.
        count = int(np.clip(1500 / len(self.mode.data.x), 24, 96))
        samples, weights = self.sample(3 * count // 2)
        order = np.argsort(samples[:, 0])
        rows = np.searchsorted(weights[order].cumsum(), (np.arange(count) + 0.5) / count)
        rows, counts = np.unique(order[rows], return_counts=True)
        return samples[rows], counts / count

    def _each_member(self) -> Iterator[tuple[float, Posterior]]:
        samples, weights = self.members
        for i, weight in enumerate(weights):
            member = self.kept.get(i) or self._at(samples[i])
            size = sum(getattr(part, "nbytes", 0) for part in vars(member.solver).values())
            if size * len(weights) < MAX_KEPT:
                self.kept[i] = member
            yield weight, member

    def squared_error(self, estimate: Array, new: Array, basis: Array, joint: bool) -> Array:
        """The mean squared error of an estimate of the function at new points."""
        total = np.zeros((len(new),) * (1 + joint))
        for weight, member in self._each_member():
            terms = member.solver.products(member.data.columns, new, joint)
            # Universal kriging: this much of the trend is not pinned down by the nearby points.
            rest = basis - terms.k_Cinv_r[:, 1:]
            shift = terms.k_Cinv_r[:, 0] + rest @ member.trend - estimate
            errors = np.linalg.solve(np.linalg.cholesky(member.sums[1:, 1:]), rest.T)
            extra = column_products(np.vstack([shift, errors]), joint)
            total += weight * (terms.prior_variance - terms.k_Cinv_k + extra)
        return total

    def trend_covariance(self, estimate: Array) -> Array:
        """The same for an estimate of the trend's coefficients, as a matrix."""
        total = np.zeros((len(estimate), len(estimate)))
        for weight, member in self._each_member():
            shift = member.trend - estimate
            total += weight * (np.linalg.inv(member.sums[1:, 1:]) + np.outer(shift, shift))
        return total


def _evenly_spread(n: int, d: int) -> Array:
    """n points that fill the unit cube evenly: multiples of the generalised golden ratio."""
    ratio = np.abs(np.roots([1, *[0] * (d - 1), -1, -1])).max()
    return (0.5 + np.arange(1, n + 1)[:, None] / ratio ** np.arange(1, d + 1)) % 1


def _scale(covariance: Array) -> Array:
    """Turns standard logistic numbers into samples more spread out than this."""
    return 0.72 * np.linalg.cholesky(covariance)


def _log_proposal(samples: Array, centre: Array, covariance: Array) -> Array:
    scale = _scale(covariance)
    z = np.linalg.solve(scale, (samples - centre).T)
    return -2 * np.logaddexp(z / 2, -z / 2).sum(axis=0) - np.log(scale.diagonal()).sum()
