"""A gradebook that is filled directly, with no notebook run."""

from tests.gradebook.conftest import book, term  # noqa: F401
