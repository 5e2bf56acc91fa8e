"""How often 95% intervals hold the truth."""

import os
from collections.abc import Iterator, Sequence

from benchmarks.coverage import fits, processes
from benchmarks.coverage.experiments import Coverage, measure

SETTINGS = [*fits.SETTINGS, *processes.SETTINGS]
KINDS = "parameters", "band", "prediction"


def cell(coverages: list[Coverage]) -> str:
    """The coverage that is furthest from 95%, and its width."""
    if not coverages:
        return "–"
    share, width = max(coverages, key=lambda coverage: abs(coverage.share - 0.95))
    shown = f"{100 * share:.0f}"
    return (shown if 93 <= int(shown) <= 97 else f"**{shown}**") + f" ({width:.1f})"


def table() -> Iterator[Sequence[str]]:
    """REPEATS sets the number of experiments, and ONLY a part of a fit's name or data."""
    repeats, only = int(os.environ.get("REPEATS", 1000)), os.environ.get("ONLY", "")
    yield "Fit", "Data", "n", "Parameters", "Band", "Prediction", "Refused"
    for setting in SETTINGS:
        for n in setting.sizes if only in f"{setting.fit} {setting.data}" else ():
            found, refused = measure(setting, n, max(1, round(setting.effort * repeats)))
            cells = [cell([c for key, c in found.items() if key[0] == kind]) for kind in KINDS]
            yield (
                f"`{setting.fit}`",
                setting.data,
                str(n),
                *cells,
                f"{refused:.0%}" * (refused > 0.005),
            )
