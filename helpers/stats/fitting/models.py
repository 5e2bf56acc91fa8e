"""A fitted function, and the quantities that follow from its parameters.

A model may work in other parameters than it reports. A line, for one, works with its height near
the middle of the data and not at x = 0, so that it stays accurate when x is far from zero.
"""

from dataclasses import dataclass

import numpy as np

from .._numerics.arrays import Array
from .._numerics.bases import Basis, Predictors, design_matrix
from .._numerics.profile import Formula, Quantity


def linear(matrix: Array) -> Quantity:
    """matrix @ working parameters."""
    return Quantity(matrix, np.dot, _itself)


def _itself(matrix: Array, working: Array) -> Array:
    return matrix


@dataclass
class LinearModel:
    """A sum of the columns of a basis, each times its working parameter."""

    basis: Basis
    working: Array
    params: Array

    def at(self, x: Array) -> Quantity:
        return linear(design_matrix(self.basis, x))

    def reported(self) -> Quantity:
        return linear(self.basis.conversion())


@dataclass
class Curve:
    """Any formula(x, working parameters)."""

    formula: Formula
    jacobian: Formula
    working: Array
    params: Array
    conversion: Quantity | None = None  # to `params`, if they are not the working parameters

    def at(self, x: Array) -> Quantity:
        return Quantity(x, self.formula, self.jacobian)

    def reported(self) -> Quantity:
        return self.conversion or linear(np.eye(len(self.params)))


Model = LinearModel | Curve


def line_through(x: float, y: float, slope: float) -> LinearModel:
    """A line whose working parameters are its height at this x, and its slope."""
    working, params = np.array([y, slope]), np.array([y - slope * x, slope])
    return LinearModel(Predictors(np.array([x])), working, params)


def line_errors(mean: float, height_err: float, slope_err: float) -> Array:
    """The root of such a line's covariance, if it is best known `mean` to the right of its x."""
    return np.array([[height_err, -mean * slope_err], [0, slope_err]])
