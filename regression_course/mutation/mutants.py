"""Mutants: copies of an answer, each with one small change between its solution markers."""

import ast
import copy
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from regression_course.lessons.markers import SOLUTION
from regression_course.mutation.changes import Change, changes_of
from regression_course.mutation.slips import Slip


@dataclass(frozen=True)
class Mutant:
    description: str
    function: Callable[..., Any]
    slip: Slip
    names_before: list[str]  # in the piece of code that was changed
    names_after: list[str]


def mutants_of(
    answer: Any, changes: Callable[..., Iterator[Change]] = changes_of
) -> Iterator[Mutant]:
    """The mutants of `answer`, and of the functions in its cell that it calls."""
    function = inspect.unwrap(answer)
    if not inspect.isfunction(function):
        return
    cell = "".join(inspect.findsource(function)[0])
    name, module = _definitions(function.__code__.co_firstlineno, ast.parse(cell))
    given, original = _given_lines(cell), ast.unparse(module)
    seen = {original}
    for parent in ast.walk(module):
        for node in ast.iter_child_nodes(parent):
            if not hasattr(node, "lineno") or node.lineno - 1 in given:
                continue
            for change, slip in changes(node, parent):
                source = ast.unparse(copy.deepcopy(module, memo={id(node): change}))
                if source not in seen:
                    seen.add(source)
                    if (changed := _defined(name, source, function.__globals__)) is not None:
                        line = _changed_line(original, source)
                        yield Mutant(line, changed, slip, names_in(node), names_in(change))


def _given_lines(cell: str) -> set[int]:
    """Those outside the solution markers. A cell with none, as a marking cell is, gives none."""
    hidden = {
        number
        for block in SOLUTION.finditer(cell)
        for number in range(cell.count("\n", 0, block.start()), cell.count("\n", 0, block.end()))
    }
    return set(range(cell.count("\n") + 1)) - hidden if hidden else set()


def names_in(code: ast.AST) -> list[str]:
    return sorted({node.id for node in ast.walk(code) if isinstance(node, ast.Name)})


def _definitions(line: int, cell: ast.Module) -> tuple[str, ast.Module]:
    """The name of the function that starts on this line, and its code with all that it names."""
    name, functions = "", {}
    for statement in cell.body:
        match statement:
            case (
                ast.FunctionDef(name=defined)
                | ast.Assign(targets=[ast.Name(id=defined)], value=ast.Lambda())
            ) if defined != name:
                decorators = getattr(statement, "decorator_list", [])
                if line == [*decorators, statement][0].lineno:
                    name = defined
                    decorators[:] = [d for d in decorators if "also_right" not in ast.unparse(d)]
                functions[defined] = statement
    needed: set[str] = set()
    pending = {name}
    while pending := pending & functions.keys() - needed:
        needed |= pending
        pending = {used for found in pending for used in names_in(functions[found])}
    return name, ast.Module([code for called, code in functions.items() if called in needed], [])


def _defined(name: str, source: str, namespace: dict[str, Any]) -> Callable[..., Any] | None:
    """The function that this source defines, unless the change has made nonsense of it."""
    own = dict(namespace)
    try:
        exec(source, own)
    except Exception:
        return None
    return own[name]


def _changed_line(original: str, source: str) -> str:
    pairs = zip(original.splitlines(), source.splitlines(), strict=False)
    return next((f"`{new.strip()}`" for old, new in pairs if old != new), "")
