"""Slips that move code about. Any case catches them, so they are made only for their hints."""

import ast
from collections.abc import Iterator, Sequence

from regression_course.mutation.changes import (
    FORGOTTEN,
    Change,
    is_value,
    routine_of,
    with_fields,
    written,
)
from regression_course.mutation.slips import Slip


def rewritings_of(node: ast.AST, parent: ast.AST, variables: Sequence[str]) -> Iterator[Change]:
    match node:
        case ast.BinOp():
            yield from _regrouped(node)
        case ast.Call(args=[ast.BinOp() as inner, *rest]):
            left, right = (with_fields(node, args=[x, *rest]) for x in (inner.left, inner.right))
            yield with_fields(inner, left=left), Slip.BRACKETS
            yield with_fields(inner, right=right), Slip.BRACKETS
            yield with_fields(inner, left=left, right=right), Slip.BRACKETS
        case ast.Call(args=[ast.Call(args=[innermost]) as inner]):
            yield with_fields(inner, args=[with_fields(node, args=[innermost])]), Slip.BRACKETS
        case ast.Call(func=ast.Attribute(value=array, attr="mean"), args=[]):  # it has no .median()
            yield written(array, "__import__('numpy').median({0})"), Slip.MEAN_OR_MEDIAN
        case ast.Name(id=name) if name in variables and isinstance(node.ctx, ast.Load):
            yield from ((ast.Name(other), Slip.OTHER_NAME) for other in variables)
        case ast.Subscript(slice=ast.Tuple(elts=[row, column]) as index):
            yield (
                with_fields(node, slice=with_fields(index, elts=[column, row])),
                Slip.ROW_OR_COLUMN,
            )
        case ast.Tuple(elts=names, ctx=ast.Store()):
            yield with_fields(node, elts=names[::-1]), Slip.SWAPPED_NAMES
        case ast.AugAssign(target=target, value=value):
            yield ast.Assign([target], value, lineno=0), Slip.NOT_ADDED
        case ast.For(body=body):
            yield with_fields(node, body=[*body, ast.Break()]), Slip.ONE_ROUND
        case ast.ListComp() | ast.GeneratorExp():
            yield written(node, "list({0})[:1]"), Slip.ONE_ROUND
            yield written(node, "list({0})[-1:]"), Slip.NOT_ADDED
            yield written(node, "list({0})[:-1]"), Slip.OFF_BY_ONE
    yield from _left_out(node)
    if is_value(node, parent):
        yield written(node, "({0}) ** 2"), Slip.EXTRA_SQUARE
        yield written(node, "({0}) ** 0.5"), Slip.EXTRA_ROOT


def _left_out(node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Assign() | ast.AugAssign() | ast.If():
            yield ast.Pass(), Slip.NO_STEP
        case ast.Subscript(value=whole, ctx=ast.Load()):
            yield whole, Slip.NO_INDEX
        case ast.Call(args=[inner, *_]) | ast.Call(func=ast.Attribute(value=inner)):
            yield inner, FORGOTTEN.get(routine_of(node), Slip.NO_STEP)
            if routine_of(node) == "sum":  # as a student's loop may do it
                yield written(inner, "list({0})[0]"), Slip.ONE_ROUND
                yield written(inner, "list({0})[-1]"), Slip.NOT_ADDED
                yield written(inner, "sum(list({0})[1:])"), Slip.OFF_BY_ONE
                yield written(inner, "sum(list({0})[:-1])"), Slip.OFF_BY_ONE


def _regrouped(node: ast.BinOp) -> Iterator[Change]:
    left, right = node.left, node.right
    if isinstance(node.op, ast.Div):
        yield with_fields(node, left=right, right=left), Slip.UPSIDE_DOWN
    # A name is written as it stands, so one that holds an expression's text gets no brackets.
    bare_left, bare_right = (ast.Name(ast.unparse(side)) for side in (left, right))
    for sides in [(bare_left, right), (left, bare_right), (bare_left, bare_right)]:
        text = ast.unparse(ast.BinOp(sides[0], node.op, sides[1]))
        if text != ast.unparse(node):
            yield ast.Name(f"({text})"), Slip.NO_BRACKETS
    match left:
        case ast.BinOp():
            yield with_fields(left, right=with_fields(node, left=left.right)), Slip.BRACKETS
        case ast.Call(args=[inner, *rest]):
            yield with_fields(left, args=[with_fields(node, left=inner), *rest]), Slip.BRACKETS
    match right:
        case ast.BinOp():
            yield with_fields(right, left=with_fields(node, right=right.left)), Slip.BRACKETS
        case ast.Call(args=[inner, *rest]):
            yield with_fields(right, args=[with_fields(node, right=inner), *rest]), Slip.BRACKETS
