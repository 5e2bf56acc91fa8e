"""The small changes that turn a right piece of code into a student's slip."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

from regression_course.mutation.slips import Slip

Change = tuple[ast.AST, Slip]

OTHER_OPERATORS: dict[type, dict[type, Slip]] = {
    ast.Add: {ast.Sub: Slip.SIGN},
    ast.Sub: {ast.Add: Slip.SIGN},
    ast.Mult: {ast.Div: Slip.TIMES_OR_OVER},
    ast.Div: {ast.Mult: Slip.TIMES_OR_OVER, ast.FloorDiv: Slip.WHOLE_DIVISION},
    ast.FloorDiv: {ast.Div: Slip.WHOLE_DIVISION},
    ast.Pow: {ast.Mult: Slip.ONE_STAR},
    ast.MatMult: {ast.Mult: Slip.ENTRY_BY_ENTRY},
    ast.BitAnd: {ast.BitOr: Slip.AND_OR},
    ast.BitOr: {ast.BitAnd: Slip.AND_OR},
    ast.And: {ast.Or: Slip.AND_OR},
    ast.Or: {ast.And: Slip.AND_OR},
    ast.Lt: {ast.LtE: Slip.EQUALITY, ast.Gt: Slip.CONDITION},
    ast.LtE: {ast.Lt: Slip.EQUALITY, ast.GtE: Slip.CONDITION},
    ast.Gt: {ast.GtE: Slip.EQUALITY, ast.Lt: Slip.CONDITION},
    ast.GtE: {ast.Gt: Slip.EQUALITY, ast.LtE: Slip.CONDITION},
    ast.Eq: {ast.NotEq: Slip.CONDITION},
    ast.NotEq: {ast.Eq: Slip.CONDITION},
}
LEFT_OUT: dict[type, Slip] = {
    **dict.fromkeys([ast.Add, ast.Sub], Slip.NO_TERM),
    **dict.fromkeys([ast.Mult, ast.MatMult, ast.Div, ast.FloorDiv], Slip.NO_FACTOR),
    ast.Pow: Slip.NO_POWER,
}
FORGOTTEN = {
    "sqrt": Slip.NO_ROOT,
    "abs": Slip.NO_ABS,
    "exp": Slip.NO_EXPONENTIAL,
    **dict.fromkeys(["log", "log10"], Slip.NO_LOGARITHM),
    **dict.fromkeys(["sum", "mean"], Slip.NO_SUM),
    "inv": Slip.NO_INVERSE,
    "axis": Slip.AXIS,
    "ddof": Slip.DDOF,
    "weights": Slip.NO_WEIGHTS,
}
CONFUSED_ROUTINES = {
    ("sum", "mean"): Slip.SUM_OR_MEAN,
    ("mean", "median"): Slip.MEAN_OR_MEDIAN,
    ("std", "var"): Slip.SD_OR_VARIANCE,
    ("min", "max"): Slip.LEAST_OR_GREATEST,
    ("minimum", "maximum"): Slip.LEAST_OR_GREATEST,
    ("argmin", "argmax"): Slip.LEAST_OR_GREATEST,
    ("floor", "ceil"): Slip.ROUNDING,
    ("floor", "trunc"): Slip.ROUNDING,
    ("log", "log10"): Slip.BASE,
    ("sin", "cos"): Slip.SINE,
    ("cdf", "sf"): Slip.TAIL,
}
DEFAULT_DDOF = {"std": 0, "var": 0, "cov": 1}
MIDDLE_VALUES = ["sorted({0})[len({0}) // 2]", "sorted({0})[(len({0}) - 1) // 2]"]


def changes_of(node: ast.AST, parent: ast.AST) -> Iterator[Change]:
    """What might be written in place of `node` by mistake."""
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value), Slip.CONDITION
        case ast.Constant(value=int(value) | float(value)):
            for other in (value + 1, value - 1):
                yield written(node, str(other)), _wrong_constant(node, parent)
        case ast.UnaryOp(op=operator, operand=operand):
            yield operand, Slip.SIGN if isinstance(operator, ast.USub) else Slip.CONDITION
        case ast.BinOp(left=left, op=operator, right=right):
            yield left, LEFT_OUT.get(type(operator), Slip.NO_CONDITION)
            yield right, LEFT_OUT.get(type(operator), Slip.NO_CONDITION)
            yield from _other_operators(node)
        case ast.BoolOp(values=values):
            yield from ((value, Slip.NO_CONDITION) for value in values)
            yield from _other_operators(node)
        case ast.AugAssign():
            yield from _other_operators(node)
        case ast.Compare():
            yield from _other_comparisons(node)
        case ast.Attribute(value=matrix, attr="T"):
            yield matrix, Slip.TRANSPOSE
        case ast.Call():
            yield from _other_calls(node)
    if is_value(node, parent):
        yield written(node, "-({0})"), Slip.SIGN
        yield written(node, "abs({0})"), Slip.EXTRA_ABS
        if isinstance(parent, ast.Assign | ast.Return | ast.Tuple):
            yield written(node, "({0}) ** 2"), Slip.EXTRA_SQUARE
            yield written(node, "({0}) ** 0.5"), Slip.EXTRA_ROOT
        if _is_count_or_index(node, parent):
            yield written(node, "({0}) + 1"), Slip.OFF_BY_ONE
            yield written(node, "({0}) - 1"), Slip.OFF_BY_ONE


def _wrong_constant(node: ast.AST, parent: ast.AST) -> Slip:
    match parent:
        case ast.BinOp(op=ast.Pow()):
            return Slip.POWER
        case ast.keyword(arg="axis"):
            return Slip.AXIS
        case ast.keyword(arg="ddof"):
            return Slip.DDOF
        case ast.BinOp(op=ast.Add() | ast.Sub()) | ast.Tuple():
            return Slip.OFF_BY_ONE
    return Slip.OFF_BY_ONE if _is_count_or_index(node, parent) else Slip.CONSTANT


def is_value(node: ast.AST, parent: ast.AST) -> bool:
    """Whether it may be a number or an array: not a target, a module or a function."""
    if not isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.BinOp | ast.Call):
        return False
    if isinstance(parent, ast.Attribute | ast.Expr) or node is getattr(parent, "func", None):
        return False
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _is_count_or_index(node: ast.AST, parent: ast.AST) -> bool:
    is_index = isinstance(parent, ast.Slice) or node is getattr(parent, "slice", None)
    return is_index or routine_of(node) == "len" or routine_of(parent) in ("range", "arange")


def _other_operators(node: ast.BinOp | ast.BoolOp | ast.AugAssign) -> Iterator[Change]:
    for other, slip in OTHER_OPERATORS.get(type(node.op), {}).items():
        yield with_fields(node, op=other()), slip


def _other_comparisons(node: ast.Compare) -> Iterator[Change]:
    yield ast.Constant(True), Slip.NO_CONDITION
    for i, operator in enumerate(node.ops):
        for other, slip in OTHER_OPERATORS.get(type(operator), {}).items():
            yield with_fields(node, ops=[*node.ops[:i], other(), *node.ops[i + 1 :]]), slip


def _other_calls(call: ast.Call) -> Iterator[Change]:
    routine = routine_of(call)
    if len(call.args) == 1 and not isinstance(call.args[0], ast.Starred):
        yield call.args[0], FORGOTTEN.get(routine, Slip.NO_STEP)
        if routine == "median":
            yield from ((written(call.args[0], value), Slip.MIDDLE) for value in MIDDLE_VALUES)
    if len(call.args) == 2:
        yield with_fields(call, args=call.args[::-1]), Slip.ORDER_OF_ARGUMENTS
    for keyword in call.keywords:
        kept = [other for other in call.keywords if other is not keyword]
        yield with_fields(call, keywords=kept), FORGOTTEN.get(keyword.arg or "", Slip.NO_OPTION)
    if routine in DEFAULT_DDOF and all(keyword.arg != "ddof" for keyword in call.keywords):
        ddof = ast.keyword("ddof", ast.Constant(1 - DEFAULT_DDOF[routine]))
        yield with_fields(call, keywords=[*call.keywords, ddof]), Slip.DDOF
    field = "attr" if isinstance(call.func, ast.Attribute) else "id"
    for pair, slip in CONFUSED_ROUTINES.items():
        if routine in pair:
            other = with_fields(call.func, **{field: pair[1 - pair.index(routine)]})
            yield with_fields(call, func=other), slip


def routine_of(node: ast.AST) -> str:
    match node:
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
            return name
    return ""


def written(node: ast.AST, pattern: str) -> ast.expr:
    return ast.parse(pattern.format(ast.unparse(node)), mode="eval").body


def with_fields(node: Any, **fields: object) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
