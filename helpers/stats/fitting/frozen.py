"""Results that cannot be changed."""

from dataclasses import dataclass
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, kw_only_default=True)
def frozen(kind: type[T]) -> type[T]:
    """A frozen dataclass with keyword fields, which keeps its own display."""
    kind = dataclass(frozen=True, kw_only=True, eq=False, repr=False)(kind)
    kind.__setattr__ = _refuse  # type: ignore[method-assign]
    return kind


def _refuse(self: object, name: str, value: object, /) -> None:
    raise AttributeError(f"A fit cannot be changed, so {name} cannot be set.")


def read_only(array: Any) -> Any:
    if array is not None:
        array.setflags(False)
    return array
