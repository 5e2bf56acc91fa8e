"""Mutants: copies of an answer, each with one small change between its solution markers."""

import ast
import copy
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from regression_course.lessons.markers import SOLUTION
from regression_course.mutation.changes import changes_of


@dataclass(frozen=True)
class Mutant:
    description: str
    function: Callable[..., Any]


def mutants_of(name: str, answer: Any) -> Iterator[Mutant]:
    """The mutants of `answer`, and of the functions in its cell that it calls."""
    function = inspect.unwrap(answer)
    if not inspect.isfunction(function):
        return
    lines, _ = inspect.findsource(function)
    cell = "".join(lines)
    module = ast.Module(_definitions(name, ast.parse(cell)), type_ignores=[])
    hidden = {
        number
        for block in SOLUTION.finditer(cell)
        for number in range(cell.count("\n", 0, block.start()), cell.count("\n", 0, block.end()))
    }
    original = ast.unparse(module)
    seen = {original}
    for parent in ast.walk(module):
        for node in ast.iter_child_nodes(parent):
            line = getattr(node, "lineno", 0) - 1
            for change in changes_of(node, parent) if line in hidden else []:
                source = ast.unparse(copy.deepcopy(module, memo={id(node): change}))
                if source not in seen:
                    seen.add(source)
                    if (changed := _defined(name, source, function.__globals__)) is not None:
                        yield Mutant(_changed_line(original, source), changed)


def _definitions(name: str, cell: ast.Module) -> list[ast.stmt]:
    """The statements of the cell that define this function, and the functions that it names."""
    functions: dict[str, ast.stmt] = {}
    for statement in cell.body:
        match statement:
            case (
                ast.FunctionDef(name=defined)
                | ast.Assign(targets=[ast.Name(id=defined)], value=ast.Lambda())
            ):
                functions[defined] = statement
    needed: set[str] = set()
    pending = {name}
    while pending := pending & functions.keys() - needed:
        needed |= pending
        nodes = [node for found in pending for node in ast.walk(functions[found])]
        pending = {node.id for node in nodes if isinstance(node, ast.Name)}
    return [statement for defined, statement in functions.items() if defined in needed]


def _defined(name: str, source: str, namespace: dict[str, Any]) -> Callable[..., Any] | None:
    """The function that this source defines, unless the change has made nonsense of it."""
    own = dict(namespace)
    try:
        exec(source, own)
    except Exception:
        return None
    return own[name]


def _changed_line(original: str, source: str) -> str:
    pairs = zip(original.splitlines(), source.splitlines(), strict=True)
    return next(f"`{new.strip()}`" for old, new in pairs if old != new)
