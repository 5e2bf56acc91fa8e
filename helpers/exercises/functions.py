"""A function as an exercise's input. It travels as its source, with the values that it uses."""

import ast
import dis
import inspect
import linecache
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any


def import_path(value: Any) -> str | None:
    """The name by which a module, or a library's function, can be imported."""
    if isinstance(value, ModuleType):
        return value.__name__
    name = getattr(value, "__name__", "")
    # NumPy's and SciPy's compiled functions may not say where they are from.
    for module in (getattr(value, "__module__", None), "numpy", "scipy.special"):
        if module and module != "__main__" and getattr(sys.modules.get(module), name, 0) is value:
            return f"{module}:{name}"
    return None


def source_of(function: FunctionType) -> str:
    """The `def` or the `lambda` that made the function, without its defaults and annotations."""
    code = function.__code__
    tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    fitting = [node for node in ast.walk(tree) if _made(node, code)]
    if not fitting:
        raise TypeError(f"The source of the input {function.__name__} cannot be found.")
    node: Any = fitting[-1]  # the innermost
    node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    node.returns = None
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return ast.unparse(node)


def _made(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        return (node.name, node.lineno) == (code.co_name, code.co_firstlineno)
    if not isinstance(node, ast.Lambda) or node.lineno != code.co_firstlineno:
        return False
    # One line may hold several lambdas. This one's body must hold the instructions.
    body: Any = node.body
    starts = [(line, column) for line, _, column, end in code.co_positions() if line and end]
    first, last = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    return code.co_name == "<lambda>" and any(first <= start < last for start in starts)


def values_used(function: FunctionType) -> dict[str, Any]:
    """What the function takes from around it, by name."""
    scope = function.__globals__
    names = _global_names(function.__code__)
    used = {name: scope[name] for name in names if name in scope}
    return used | dict(inspect.getclosurevars(function).nonlocals)


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _global_names(inner)


def rebuild(source: str, scope: dict[str, Any]) -> FunctionType:
    statement = ast.parse(source).body[0]
    if not isinstance(statement, ast.FunctionDef):
        return eval(source, scope)
    exec(source, scope)
    return scope[statement.name]
