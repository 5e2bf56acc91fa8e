"""Experiments for `fit_gp`. x is drawn afresh each time, and so is the curve from a kernel."""

from functools import partial

import numpy as np

from benchmarks.coverage.experiments import Interval, Setting
from helpers import fit_gp, kernels

PLACES = 10  # new points in each experiment


def process(truth, noise, rng, n, *, known=False, slope=0, columns=1, new_range=(0, 10)):
    """`truth` is a kernel to draw the curve from, or a fixed curve for the default kernel."""
    x = np.vstack([rng.uniform(0, 10, (n, columns)), rng.uniform(*new_range, (PLACES, columns))])
    drawn = isinstance(truth, kernels.Kernel)
    curve = (truth.sample(x, 1, rng)[0] if drawn else truth(x[:, 0])) + slope * x[:, 0]
    y = rng.normal(curve, noise)
    gp = fit_gp(
        x[:n],
        y[:n],
        y_err=noise if known else None,
        kernel=type(truth)() if drawn else None,
        mean="linear" if slope else None,
    )
    new = gp.predict(x[n:])
    for kind, sds, truths in ("band", new.sd, curve), ("prediction", new.sd_observed, y):
        for mean, sd, value in zip(new.mean, sds, truths[n:], strict=True):
            yield Interval(kind, "", mean, mean - 1.96 * sd, mean + 1.96 * sd, value)
    if drawn:
        values = {**vars(truth), "y_err": noise, "mean": 0, "intercept": 0, "slope": slope}
        for name, row in gp.to_frame().iterrows():
            yield Interval("parameters", name, row.value, row.low, row.high, values[name])


def bump(x):
    return 2 / (1 + (x - 4) ** 2)


EXPERIMENTS = {
    "RBF, low noise": partial(process, kernels.RBF(1.2), 0.15),
    "RBF, noise 1.5 times the signal": partial(process, kernels.RBF(2), 1.5),
    "Matérn 5/2, known errors": partial(process, kernels.Matern52(2.5), 0.6, known=True),
    "Matérn 1/2, low noise": partial(process, kernels.Matern12(2), 0.25),
    "Matérn 3/2 in 2-D": partial(process, kernels.Matern32(4), 0.3, columns=2),
    "a fixed bump": partial(process, bump, 0.3),
    "a linear mean, beyond the data": partial(
        process, kernels.Matern32(1), 0.3, slope=0.7, new_range=(10, 20)
    ),
}
SETTINGS = [
    Setting("fit_gp", data, experiment, effort=0.1) for data, experiment in EXPERIMENTS.items()
]
