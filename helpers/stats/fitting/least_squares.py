"""The steps that the fits of a linear model share, before and after their formula."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from .. import inputs
from .._numerics.arrays import Array
from .._numerics.bases import Basis, Powers
from .._numerics.least_squares import QR, DependentColumns, Design
from ..measurements import Data
from .models import LinearModel
from .result import Fit

MAX_PARAMETERS = 5000

F = TypeVar("F", bound=Fit)


def parameter_names(data: Data, intercept: bool = True) -> tuple[str, ...]:
    columns = data.columns or [f"x{k + 1}" for k in range(data.x.size // len(data.x))]
    names = ("intercept", *columns)[not intercept :]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"Two parameters would be called {twice!r}. Rename or drop that column.")
    return names


def check_size(n: int, p: int, *, penalised: bool = False) -> None:
    if not penalised:
        inputs.enough_points(n, p)
    if p > MAX_PARAMETERS:
        raise ValueError(f"{p:,} parameters are too many: the limit is {MAX_PARAMETERS:,}.")
    inputs.within_memory(n, p, "The design matrix")


def weighted_design(basis: Basis, data: Data) -> Design:
    return Design(basis, data.x, data.y, data.precision(), data.y_cov_root)


def qr_factors(design: Design, names: Sequence[str], penalties: Array | float = 0.0) -> QR:
    try:
        return design.qr(penalties)
    except DependentColumns as error:
        raise collinearity_error(error, design.basis, names) from None


def collinearity_error(error: DependentColumns, basis: Basis, names: Sequence[str]) -> ValueError:
    """The same error in words, with the columns' names."""
    columns = [repr(names[k]) for k in error.args[0]]
    if isinstance(basis, Powers):
        return ValueError(
            f"x has too few distinct, well-spread values for degree {basis.degree}. "
            "Lower the degree."
        )
    if len(columns) == 1:
        return ValueError(f"Column {columns[0]} is constant, so its effect is unknown. Drop it.")
    return ValueError(
        f"Columns {inputs.listing(columns)} are linearly dependent (one follows from the others"
        f"{' and the intercept' * basis.intercept}), so their effects cannot be told apart. "
        "Drop one of them."
    )


def linear_fit(
    kind: type[F],
    title: str,
    names: tuple[str, ...],
    data: Data,
    design: Design,
    qr: QR,
    coefficients: Array,
    refit: Callable[..., Fit],
) -> F:
    """The result, with the covariance s² (XᵀX)⁻¹ = s² R⁻¹R⁻ᵀ, and lost digits won back."""
    coefficients, params, rss = design.refined(qr, coefficients)
    dof = len(data.y) - len(names)
    variance = data.noise_variance(rss, dof)
    return kind(
        title=title,
        names=names,
        data=data,
        model=LinearModel(design.basis, coefficients, params),
        cov_root=variance**0.5 * qr.r_inverse,
        rss=rss,
        dof=dof,
        noise_variance=variance,
        refit=refit,
    )
