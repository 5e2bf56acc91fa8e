"""A quick part of benchmarks/coverage: settings in which the textbook band fails."""

import pytest

from benchmarks.coverage import processes
from benchmarks.coverage.experiments import measure

SETTINGS = {setting.data: setting for setting in processes.SETTINGS}


@pytest.mark.parametrize(
    ("data", "n"),
    [
        ("a fixed bump", 10),
        ("RBF, noise 1.5 times the signal", 30),
        ("a linear mean, beyond the data", 30),
    ],
)
def test_intervals_hold_the_truth_and_are_not_needlessly_wide(data, n):
    coverages, refused = measure(SETTINGS[data], n, repeats=30)
    assert not refused
    for (kind, name), (share, width) in coverages.items():
        if kind == "parameters":  # one interval from each experiment, against ten for the others
            assert share > 0.8, name
        else:
            assert 0.89 < share < 1, kind
            assert width < 1.6, kind
