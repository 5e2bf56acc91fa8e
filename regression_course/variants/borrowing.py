"""Notice numbers that were copied from another variant."""

import json
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from helpers.exercises.plain import as_numbers
from regression_course.variants.pools import Drawn

BY_CHANCE = 0.002  # a match that an honest slip makes more often than this is not reported


class Answers:
    """The right numbers for one exercise, with a row for each variant."""

    def __init__(self, pool: Sequence[Drawn], exercise: str) -> None:
        rows = [key.cases[0].expected for v in pool for key in v.keys if key.name == exercise]
        numbers = as_numbers(rows)
        self._rows = np.empty((0, 0)) if numbers is None else numbers.reshape(len(pool), -1)

    def matching(self, result: str) -> list[int]:
        """The variants whose numbers round to these, which are given as JSON."""
        numbers = as_numbers(json.loads(result))
        if numbers is None or not 0 < numbers.size == self._rows.shape[1]:
            return []
        if not np.isfinite(given := numbers.ravel()).all():
            return []
        last_digit = [Decimal(repr(x)).normalize().as_tuple().exponent for x in given.tolist()]
        slack = np.maximum(0.51 * 10.0 ** np.minimum(last_digit, 0), 1e-5 * np.abs(given))
        spread = np.subtract(*np.percentile(self._rows, [75, 25], axis=0))
        chance = len(self._rows) * np.prod(slack / np.maximum(spread, slack))
        close = (np.abs(self._rows - given) <= slack).all(axis=1)
        return np.flatnonzero(close).tolist() if chance < BY_CHANCE else []
