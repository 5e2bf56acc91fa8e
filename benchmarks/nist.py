"""Read NIST's Statistical Reference Datasets, and count the digits that a result gets right."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class CertifiedProblem:
    """x is (n,) or (n, d). `params` and `errors` are certified; `starts` has NIST's guesses."""

    name: str
    x: np.ndarray
    y: np.ndarray
    params: np.ndarray
    errors: np.ndarray
    starts: tuple[np.ndarray, ...]


def read(path: Path) -> CertifiedProblem:
    """One file of either kind. Nelson's y comes back as ln y, which is what its model describes."""
    lines = path.read_text(encoding="utf-8").splitlines()
    rows = [re.match(r"\s*[bB]\d+\s+=?([-+.\deE\s]+)$", line) for line in lines[:60]]
    *starts, params, errors = np.array([row[1].split() for row in rows if row], float).T
    table = np.loadtxt(lines[60:])
    y = np.log(table[:, 0]) if path.stem == "Nelson" else table[:, 0]
    return CertifiedProblem(path.stem, table[:, 1:].squeeze(), y, params, errors, tuple(starts))


def problems(reference_data: Path | str, kind: str) -> dict[str, CertifiedProblem]:
    """The "linear" or "nonlinear" problems under `reference_data`/nist, by name."""
    paths = sorted(Path(reference_data, "nist", kind).glob("*.dat"))
    if not paths:
        raise FileNotFoundError(f"No .dat files in {Path(reference_data, 'nist', kind)}")
    return {path.stem: read(path) for path in paths}


def correct_digits(values: np.ndarray, certified: np.ndarray) -> float:
    """The fewest correct digits of any value, from 0 to 15; decimal places, where 0 is right."""
    error = np.max(np.abs(values - certified) / np.where(certified == 0, 1, np.abs(certified)))
    return float(-np.log10(max(error, 1e-15))) if error < 1 else 0.0
