"""`check`: try an answer on the practice cases that are stored beside the notebook."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from helpers.exercises import authoring
from helpers.exercises.attempts import attempt
from helpers.exercises.keys import Key
from helpers.exercises.personal import SAMPLE_ID
from helpers.exercises.stored import CHECKS_FOLDER, KEEP_TOGETHER, stated_versions, stored_keys
from helpers.exercises.variants import practice_key
from helpers.exercises.verdicts import judge


def check(name: str, answer: Any) -> None:
    """Try your answer to the exercise `name`, and print what came of it. It never raises.

    Parameters
    ----------
    name : str
        The exercise's name, in quotes.
    answer : function or value
        Your function itself (not a call of it), or your value.
    """
    try:
        with _without_lapack_messages():
            report = _report(name, answer, sys._getframe(1).f_globals)
        print(report)
    except Exception as error:
        print(f"? {name} could not be checked: {error}")


@contextmanager
def _without_lapack_messages() -> Iterator[None]:
    """LAPACK complains of a NaN straight to file 1. In Jupyter, `print` goes by another way."""
    if sys.stdout is sys.__stdout__ or sys.__stdout__ is None:
        yield
        return
    original = os.dup(1)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        os.dup2(original, 1)
        os.close(original)


def _practice_keys(namespace: dict[str, Any]) -> dict[str, Key]:
    """JupyterLab and VS Code tell the kernel which notebook it runs."""
    notebook = Path(namespace.get("__session__") or namespace.get("__vsc_ipynb_file__") or "")
    folder = notebook.parent if notebook.is_file() else Path.cwd()
    if not notebook.is_file() and not (folder / CHECKS_FOLDER).is_dir():
        folder = Path(namespace.get("_dh", [folder])[0])  # where IPython was, before any %cd
    lessons = stored_keys(folder, stated_versions(notebook))
    return {key.name: key for keys in lessons.values() for key in keys}


def _report(name: str, answer: Any, namespace: dict[str, Any]) -> str:
    if not isinstance(name, str):
        return '? Give the name of the exercise first, in quotes: check("name", answer).'
    if name in authoring.DEFINED:  # in a solution notebook, the marking cell is the latest word
        key = authoring.DEFINED[name].key()
    elif name in (keys := _practice_keys(namespace)):
        key = keys[name]
    else:
        advice = [f"Did you mean {close!r}?" for close in get_close_matches(name, keys, 1)]
        advice.append(KEEP_TOGETHER)
        return f"? There is no exercise called {name!r}. {' '.join(advice)}"

    key = practice_key(key, namespace.get("student_id", SAMPLE_ID))
    return str(judge(key, attempt(key.question, answer)))
