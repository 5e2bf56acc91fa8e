"""Notice an answer that was written below the blank's `raise NotImplementedError`."""

import ast
import linecache
import traceback

DELETE_THE_RAISE = (
    "your code never runs, because the line `raise NotImplementedError` above it is still there. "
    "Delete that line."
)


def has_code_below(error: NotImplementedError) -> bool:
    """Whether statements follow the one that raised `error`, in the same function."""
    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    try:
        cell = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    except (SyntaxError, ValueError):
        return False
    functions = (node for node in ast.walk(cell) if isinstance(node, ast.FunctionDef))
    return any(
        isinstance(statement, ast.Raise) and statement.lineno == line
        for function in functions
        for statement in function.body[:-1]
    )
