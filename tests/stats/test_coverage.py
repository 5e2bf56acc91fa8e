"""A quick part of benchmarks/coverage: settings in which the textbook interval fails."""

import pytest
from scipy import stats

from benchmarks.coverage import fits
from benchmarks.coverage.experiments import measure

SETTINGS = {(setting.fit, setting.data): setting for setting in fits.SETTINGS}


@pytest.mark.parametrize(
    ("fit", "data", "n", "repeats"),
    [
        ("fit_line", "y_cov", 30, 400),
        ("fit_line", "sandwich, unequal scatter", 300, 400),
        ("fit_line_xy", "x_err equal to the spread", 300, 400),
        ("fit_line_robust", "clean", 8, 400),
        ("fit_line_robust", "20% are 10σ high", 50, 300),
        ("fit_line_robust", "5% are wild in x", 40, 300),
        ("fit_line_mixture", "20% bad, shallow line", 10, 300),
        ("fit_exponential", "a noisy tail", 30, 200),
        ("fit_exponential", "counts near 3", 30, 150),
        ("fit_logistic", "high noise", 30, 100),
        ("fit_curve", "a strong peak", 30, 100),
        ("fit_counts", "dispersion 5.5", 30, 400),
    ],
)
def test_intervals_hold_the_truth_and_are_not_needlessly_wide(fit, data, n, repeats):
    coverages, refused = measure(SETTINGS[fit, data], n, repeats)
    fewest, most = stats.binom.ppf([0.002, 0.998], repeats, [0.94, 0.975]) / repeats
    assert refused < 0.02
    for key, (share, width) in coverages.items():
        assert fewest <= share <= most, key
        assert width < 2, key
