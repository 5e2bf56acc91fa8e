"""Search the likelihood of a line with outliers, which has several local maxima.

`points` has the rows x, y and y's variance. `state` is (5, k, 1), for k candidates at once: the
line's intercept and slope, the bad fraction, and the background's mean and variance.
"""

import numpy as np

from .arrays import Array, qr_triangle
from .many_lines import SAMPLE, lines_through_pairs, sample_rows, weighted_lines

KEPT_STARTS = 16
FEWEST_GOOD = 2.5  # points on the line
ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
RADII = np.array([0, 1, 1.7, 2.4, 3.2, 4.2, 5.5, 7.5, 11, 18, 40])  # in standard errors


class MixtureSearch:
    def __init__(self, x: Array, y: Array, y_err: Array) -> None:
        self.unit = float(y_err.mean())
        self.points = points = np.array([x, y / self.unit, (y_err / self.unit) ** 2])
        x, y, _ = sample = points[:, sample_rows(*points[:2])]
        intercepts, slopes = np.column_stack([lines_through_pairs(x, y), [np.median(y), 0]])
        state = _candidates(intercepts, slopes, [0.25, y.mean(), y.var()])
        state = state[:, np.argsort(-_e_step(state, sample)[1], kind="stable")[:KEPT_STARTS]]
        self.maxima, log_ls, _ = _em(state, sample, 30, 1e-3)
        # Any two points make a line, so such a maximum comes last, however high it is.
        too_few = (1 - _e_step(self.maxima, sample)[0]).sum(axis=1) < FEWEST_GOOD
        self.maxima = self.maxima[:, np.lexsort([-log_ls, too_few])]
        state = self.maxima[:, :1].copy()
        state[2] = max(state[2].item(), 1 / SAMPLE)  # the sample may have missed every bad point
        self.best, _, self.converged = _em(state, points, 20_000, 1e-12 * points.shape[1])

    def parameters(self) -> tuple[float, float, float, float, float]:
        """The intercept, the slope, the bad fraction, and the background's mean and SD."""
        intercept, slope, fraction, mean, bad_var = self.best.ravel().tolist()
        unit = self.unit
        return intercept * unit, slope * unit, fraction, mean * unit, bad_var**0.5 * unit

    def covariance_root(self) -> Array:
        """The root of the line's covariance, from the curvature in all five parameters.

        That is the curvature if each point's kind were known, less the information that is missing
        because it is not (Louis 1982, J. R. Stat. Soc. B 44, 226).
        """
        intercept, slope, fraction, mean, bad_var = self.best.ravel()
        x, y, variance = self.points
        bad = _e_step(self.best, self.points)[0][0]
        total_var, design = variance + bad_var, np.array([np.ones_like(x), x])
        from_line, from_mean = (y - intercept - slope * x) / variance, (y - mean) / total_var
        known = np.zeros((5, 5))
        known[:2, :2] = design * (1 - bad) / variance @ design.T
        known[2, 2] = len(x) * fraction * (1 - fraction)  # for the log odds
        known[3, 3] = bad @ (1 / total_var)
        known[4, 4] = bad @ (from_mean**2 / total_var - 0.5 / total_var**2)
        known[3, 4] = known[4, 3] = bad @ (from_mean / total_var)
        # How the log odds of a point's being bad change with each parameter:
        odds = np.array(
            [*(-from_line * design), design[0], from_mean, (from_mean**2 - 1 / total_var) / 2]
        )
        curvature = known - odds * (bad * (1 - bad)) @ odds.T
        free = 2 if bad.sum() < 1e-2 else 4 if bad_var == 0 else 5  # the others sit at a limit
        cov = np.linalg.inv(curvature[:free, :free])[:2, :2]
        if not (self.converged and cov[0, 0] > 0 and cov[0, 0] * cov[1, 1] > cov[0, 1] ** 2):
            raise ValueError("The mixture did not converge: the points do not single out one line.")
        return np.linalg.cholesky(cov) * self.unit

    def profile_grid(self) -> tuple[Array, Array]:
        """Lines along rays from each maximum, (2, rays, radii), and the √(-2 Δ ln L) of each.

        Each is given as a shift from the best line, and has its own best background. With many
        points there is no need to look: the likelihood is then Gaussian.
        """
        x, y, variance = self.points
        if len(x) > SAMPLE:
            return np.empty((2, 0, len(RADII))), np.empty((0, len(RADII)))
        maxima = np.hstack([self.best, self.maxima])
        chances, log_ls = _e_step(maxima, self.points)
        unit_circle = np.array([np.cos(ANGLES), np.sin(ANGLES)])[:, :, None]
        design, states, seen = np.array([np.ones_like(x), x]), [], np.empty((0, len(x)))
        for state, bad, log_l in zip(maxima[..., 0].T, chances, log_ls, strict=True):
            if log_ls[0] - log_l < 12 and (abs(seen - bad).max(axis=1) > 0.3).all():
                seen = np.vstack([seen, bad])
                r = qr_triangle((design * np.sqrt((1 - bad + 1e-12) / variance)).T)
                steps = np.linalg.inv(r * np.sign(r.diagonal())[:, None])
                lines = state[:2, None] + steps @ (unit_circle * RADII).reshape(2, -1)
                states.append(_candidates(lines[0], lines[1], [0.3, y.mean(), y.var()]))
        # Were most points allowed to be bad, any line at all could be the true one.
        most = max(0.5, self.best[2].item())
        state, found, _ = _em(np.hstack(states), self.points, 10, 0, most)
        distances = np.sqrt(2 * np.maximum(log_ls[0] - found, 0)).reshape(-1, len(RADII))
        return (state - self.best)[:2].reshape(2, -1, len(RADII)) * self.unit, distances


def _e_step(state: Array, points: Array) -> tuple[Array, Array]:
    """Each point's chance of being bad, by Bayes' rule, and the log likelihood."""
    (intercept, slope, fraction, mean, bad_var), (x, y, variance) = state, points
    total_var = variance + bad_var
    residuals = y - intercept - slope * x
    good = np.log1p(-fraction) - (residuals**2 / variance + np.log(variance)) / 2
    bad = np.log(fraction) - ((y - mean) ** 2 / total_var + np.log(total_var)) / 2
    either = np.maximum(good, bad) + np.log1p(np.exp(-abs(good - bad)))  # logaddexp is slower
    return np.exp(bad - either), either.sum(axis=-1)


def _em(
    state: Array, points: Array, steps: int, tolerance: float, most_bad: float = 0
) -> tuple[Array, Array, bool]:
    """Expectation–maximisation. With `most_bad`, only the background is fitted."""
    x, y, variance = points
    bad, log_l = _e_step(state, points)
    for _ in range(steps):
        intercept, slope = state[:2, :, 0]
        if not most_bad:
            weights = (1 - bad + 1e-100) / variance
            intercept, slope = weighted_lines(x, y, weights, otherwise=(intercept, slope))
        total_var, bad = variance + state[4], bad + 1e-100
        mean = _average(y, bad / total_var)
        bad_var = np.maximum(_average((y - mean[:, None]) ** 2 - variance, bad / total_var**2), 0)
        fraction = np.minimum(bad.mean(axis=-1), most_bad or 1 - 1e-12)
        state = np.array([intercept, slope, fraction, mean, bad_var])[..., None]
        before, (bad, log_l) = log_l, _e_step(state, points)
        if converged := bool(abs(log_l - before).max() < tolerance):
            break
    return state, log_l, converged


def allowed_lines(lines: Array, distances: Array, t: float) -> Array | None:
    """The lines at which the rays of a profile grid pass the distance t; None if one never does."""
    inside = distances <= t
    if inside[:, -1].any():
        return None
    ray, radius = np.nonzero(inside[:, :-1] & ~inside[:, 1:])
    near, far = distances[ray, radius], distances[ray, radius + 1]
    share = (t - near) / (far - near)
    return (1 - share) * lines[:, ray, radius] + share * lines[:, ray, radius + 1]


def _candidates(intercepts: Array, slopes: Array, background: list[float]) -> Array:
    return np.array(np.broadcast_arrays(intercepts, slopes, *background))[..., None]


def _average(values: Array, weights: Array) -> Array:
    return np.vecdot(weights, values) / weights.sum(axis=-1)
