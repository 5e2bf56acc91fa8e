"""Run an answer on an exercise's inputs. This side never sees an expected result."""

import dis
import linecache
import re
import traceback
from types import FunctionType
from typing import Any

from helpers.exercises.figures import panels
from helpers.exercises.leftovers import DELETE_THE_RAISE, has_code_below
from helpers.exercises.packing import unpack_input
from helpers.exercises.plain import Plain, plain_result
from helpers.exercises.shortcuts import watching_for


def attempt(question: dict[str, Plain], answer: Any) -> dict[str, Plain]:
    """Return one of these, as plain data. Pass `...` for an answer that was never defined.

    - ``{"blank": True}``
    - ``{"results": [one per case]}``, and ``"unused"`` if it never reads some of its arguments
    - ``{"forbidden": "numpy.polyfit"}``
    - ``{"error": "TypeError: …", "before": [one per earlier case], "line": "return a / b"}``
    """
    if answer is ... or (isinstance(answer, list | tuple) and any(a is ... for a in answer)):
        return {"blank": True}
    if question["is_function"] and not callable(answer):
        name = question["name"]
        return {"error": f"{name} should be a function. Pass {name} itself, without calling it."}

    results: list[Plain] = []
    for inputs in question["inputs"]:
        try:
            arguments = unpack_input(inputs)
            with watching_for(question["forbid"]) as called:
                result = answer(*arguments) if question["is_function"] else answer
                if result is ...:
                    return {"blank": True}
                results.append(_reduced(result, question.get("kind", "result")))
        except (Exception, SystemExit) as error:
            if type(error) is NotImplementedError and not error.args:
                return {"error": DELETE_THE_RAISE} if has_code_below(error) else {"blank": True}
            text, line = f"{type(error).__name__}: {error}", _own_line(error, answer)
            return {"error": text, "before": results, "line": line}
        if called:
            return {"forbidden": called[0]}
    unused = _unused_arguments(answer) if question["is_function"] else []
    return {"results": results} | ({"unused": unused} if unused else {})


def _unused_arguments(answer: Any) -> list[str]:
    if not isinstance(answer, FunctionType):
        return []
    code = answer.__code__
    loads = (str(step.argval) for step in dis.get_instructions(code) if "LOAD_FAST" in step.opname)
    used = {*re.findall(r"\w+", " ".join(loads)), *code.co_cellvars}  # one step may load two
    return [name for name in code.co_varnames[: code.co_argcount] if name not in used]


def _own_line(error: BaseException, answer: Any) -> str:
    """The last line that ran in the answer's own notebook, and not in a library."""
    notebook = getattr(answer, "__globals__", None)
    steps = [
        step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is notebook
    ]
    return linecache.getline(steps[-1][0].f_code.co_filename, steps[-1][1]).strip() if steps else ""


def _reduced(result: Any, kind: str) -> Plain:
    if kind == "figure":
        return panels(result)
    is_set_of_options = kind.startswith("choice") and isinstance(result, set | frozenset)
    return plain_result(list(result) if is_set_of_options else result)
