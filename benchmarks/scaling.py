"""Every function at a large size and at ten times that, with the memory that it allocates."""

import io
import tempfile
import time
import tracemalloc
from collections.abc import Iterator, Sequence
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from threadpoolctl import threadpool_limits

import helpers as h
from benchmarks.timing import Work, duration


def drawn(figure) -> None:
    figure.savefig(io.BytesIO(), format="raw")
    plt.close(figure)


def jobs(n: int, folder: Path) -> dict[str, tuple[int, Work]]:
    """Skewed x and uneven errors, unlike the data in the races."""
    rng = np.random.default_rng(n)
    x, err, noise = rng.gamma(3, 1, n), rng.uniform(0.1, 0.5, n), rng.normal(size=n)
    y, wave = 1 + 0.7 * x + err * noise, np.sin(x) + err * noise
    blurred, wild = x + err * rng.normal(size=n), y + rng.normal(0, 9, n) * (rng.random(n) < 0.1)
    table = rng.normal(size=(n, 8)) + x[:, None]
    yes, counts = rng.random(n) < x / (x + 3), rng.poisson(np.exp(0.2 * x))
    decay, growth = 9 * np.exp(-x / 2) + err * noise, 9 / (1 + np.exp(3 - x)) + err * noise
    line, cubic = h.fit_line(x, y), h.fit_polynomial(x, y, 3)
    smooth = h.GaussianProcess(h.kernels.RBF(2), x, wave, y_err=err)
    file = folder / "table.csv"
    np.savetxt(file, table, fmt="%.5f", delimiter=",", header="a,b,c,d,e,f,g,h", comments="")
    both = {"x_err": err, "y_err": err}
    rough = {"y_err": err, "kernel": h.kernels.Matern32()}
    whole = {
        "correlation": lambda: h.correlation(x, y).confint(),
        "fit_line": lambda: repr(h.fit_line(x, y, y_err=err)),
        "compare_lines": lambda: h.compare_lines(h.fit_line(x, y), h.fit_line(x, wild)),
        "fit_line_orthogonal": lambda: h.fit_line_orthogonal(blurred, y).errors,
        "fit_line_xy": lambda: h.fit_line_xy(blurred, y, **both).errors,
        "fit_line_xy, scatter": lambda: h.fit_line_xy(blurred, wild, **both, scatter=True).errors,
        "fit_line_robust": lambda: h.fit_line_robust(x, wild).errors,
        "fit_line_mixture": lambda: h.fit_line_mixture(x, wild, y_err=err).errors,
        "fit_polynomial, degree 8": lambda: h.fit_polynomial(x, wave, 8).errors,
        "fit_linear, 8 columns": lambda: h.fit_linear(table, y).errors,
        "fit_ridge": lambda: h.fit_ridge(table, y, 3.0).errors,
        "fit_curve": lambda: h.fit_curve(lambda x, a, k: a * np.sin(k * x), x, wave, [2, 1.1]).cov,
        "fit_exponential": lambda: h.fit_exponential(x, decay).errors,
        "fit_logistic": lambda: h.fit_logistic(x, growth).errors,
        "fit_yes_no": lambda: h.fit_yes_no(x, yes).errors,
        "fit_counts": lambda: h.fit_counts(x, counts).errors,
        "prediction_interval": lambda: cubic.prediction_interval(x),
        "cooks_distance": lambda: h.fit_linear(table, y).cooks_distance,
        "cross_validate": lambda: cubic.cross_validate(5),
        "bootstrap, 200 lines": lambda: line.bootstrap(200, rng=1),
        "pca, 8 columns": lambda: h.pca(table).reconstruct(table, 2),
        "fit_gp, RBF": lambda: h.fit_gp(x, wave, y_err=err),
        "fit_gp and predict, Matérn": lambda: h.fit_gp(x, wave, **rough).predict(x).sd,
        "gp.predict, RBF": lambda: smooth.predict(x).sd,
        "read_table, 8 columns": lambda: h.read_table(file),
        "plots.fit": lambda: drawn(h.plots.fit(line)),
        "plots.diagnostics": lambda: drawn(h.plots.diagnostics(line)),
        "plots.gp": lambda: drawn(h.plots.gp(smooth)),
        "plots.pca": lambda: drawn(h.plots.pca(h.pca(table))),
    }
    return {name: (n, work) for name, work in whole.items()}


def cost(work: Work) -> str:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    start = time.perf_counter()
    work()
    return f"{duration(time.perf_counter() - start)}, {peak / 1e6:.1f} MB"


def table() -> Iterator[Sequence[str]]:
    plt.switch_backend("agg")
    yield "Work", "Points", "Time, peak memory", "With ten times the points"
    with tempfile.TemporaryDirectory() as a, tempfile.TemporaryDirectory() as b:
        usual, larger = jobs(20_000, Path(a)), jobs(200_000, Path(b))
        for name, (n, work) in usual.items():
            with threadpool_limits(1):
                work()  # loads what it imports
                line = name, f"{n:,}", cost(work), cost(larger[name][1])
            yield line
