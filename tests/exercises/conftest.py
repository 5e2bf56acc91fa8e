import pytest

from helpers.exercises import authoring, personal, problems


@pytest.fixture(autouse=True)
def forget_exercises():
    yield
    authoring.DEFINED.clear()
    personal.DEFINED.clear()
    problems.DEFINED.clear()
