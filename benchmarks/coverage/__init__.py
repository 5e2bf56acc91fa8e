"""How often 95% intervals hold the truth."""

import os
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.coverage import fits, processes
from benchmarks.coverage.experiments import Coverage, measure

SETTINGS = [*fits.SETTINGS, *processes.SETTINGS]
SIZES = 10, 30, 300
KINDS = "parameters", "band", "prediction"


def cell(found: dict[tuple[str, str], Coverage], refused: float) -> str:
    """For each kind the coverage that is furthest from 95%, and then the median width."""
    shown = []
    for kind in KINDS:
        shares = [round(100 * c.share) for key, c in found.items() if key[0] == kind]
        worst = max(shares, key=lambda share: abs(share - 95), default=None)
        shown.append("–" if worst is None else str(worst) if 93 <= worst <= 97 else f"**{worst}**")
    width = np.nanmedian([coverage.width for coverage in found.values()])
    notes = [f"{width:.1f}" if np.isfinite(width) else "open"]
    notes += [f"{refused:.0%} refused"] * (refused > 0.005)
    return f"{' / '.join(shown)} ({', '.join(notes)})"


def table() -> Iterator[Sequence[str]]:
    """REPEATS sets the number of experiments, and ONLY a part of a fit's name or data."""
    repeats, only = int(os.environ.get("REPEATS", 1000)), os.environ.get("ONLY", "")
    yield "Fit", "Data", "Runs", *(f"n = {n}" for n in SIZES)
    for setting in SETTINGS:
        if only in f"{setting.fit} {setting.data}":
            runs = max(1, round(setting.effort * repeats))
            cells = [cell(*measure(setting, n, runs)) for n in SIZES]
            yield f"`{setting.fit}`", setting.data, str(runs), *cells
