"""The small changes that turn a right piece of code into a student's slip."""

import ast
import copy
from collections.abc import Iterator

OTHER_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
CONFUSED_ROUTINES = [
    ("sum", "mean"),
    ("mean", "median"),
    ("std", "var"),
    ("min", "max"),
    ("minimum", "maximum"),
    ("argmin", "argmax"),
    ("floor", "ceil"),
    ("floor", "trunc"),
    ("log", "log10"),
    ("sin", "cos"),
    ("cdf", "sf"),
]
DEFAULT_DDOF = {"std": 0, "var": 0, "cov": 1}
MIDDLE_VALUES = ["sorted({0})[len({0}) // 2]", "sorted({0})[(len({0}) - 1) // 2]"]


def changes_of(node: ast.AST, parent: ast.AST) -> Iterator[ast.AST]:
    """What might be written in place of `node` by mistake."""
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from _written(node, f"{value + 1}", f"{value - 1}")
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.BinOp(left=left, right=right):
            yield from [left, right, *_other_operators(node)]
        case ast.BoolOp(values=values):
            yield from [*values, *_other_operators(node)]
        case ast.AugAssign():
            yield from _other_operators(node)
        case ast.Compare():
            yield from _other_comparisons(node)
        case ast.Attribute(value=matrix, attr="T"):
            yield matrix
        case ast.Call():
            yield from _other_calls(node)
    if _is_value(node, parent):
        yield from _written(node, "-({0})", "abs({0})")
        if isinstance(parent, ast.Assign | ast.Return | ast.Tuple):
            yield from _written(node, "({0}) ** 2", "({0}) ** 0.5")
        if _is_count_or_index(node, parent):
            yield from _written(node, "({0}) + 1", "({0}) - 1")


def _is_value(node: ast.AST, parent: ast.AST) -> bool:
    """Whether it may be a number or an array: not a target, a module or a function."""
    if not isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.BinOp | ast.Call):
        return False
    if isinstance(parent, ast.Attribute | ast.Expr) or node is getattr(parent, "func", None):
        return False
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _is_count_or_index(node: ast.AST, parent: ast.AST) -> bool:
    is_index = isinstance(parent, ast.Slice) or node is getattr(parent, "slice", None)
    return is_index or _routine(node) == "len" or _routine(parent) in ("range", "arange")


def _other_operators(node: ast.BinOp | ast.BoolOp | ast.AugAssign) -> Iterator[ast.AST]:
    for other in OTHER_OPERATORS.get(type(node.op), []):
        yield _with(node, op=other())


def _other_comparisons(node: ast.Compare) -> Iterator[ast.AST]:
    yield ast.Constant(True)
    for i, operator in enumerate(node.ops):
        for other in OTHER_OPERATORS.get(type(operator), []):
            yield _with(node, ops=[*node.ops[:i], other(), *node.ops[i + 1 :]])


def _other_calls(call: ast.Call) -> Iterator[ast.AST]:
    routine = _routine(call)
    if len(call.args) == 1 and not isinstance(call.args[0], ast.Starred):
        yield call.args[0]  # a root, a logarithm or an absolute value is forgotten
        if routine == "median":
            yield from _written(call.args[0], *MIDDLE_VALUES)
    if len(call.args) == 2:
        yield _with(call, args=call.args[::-1])
    for keyword in call.keywords:
        yield _with(call, keywords=[kept for kept in call.keywords if kept is not keyword])
    if routine in DEFAULT_DDOF and all(keyword.arg != "ddof" for keyword in call.keywords):
        ddof = ast.keyword("ddof", ast.Constant(1 - DEFAULT_DDOF[routine]))
        yield _with(call, keywords=[*call.keywords, ddof])
    field = "attr" if isinstance(call.func, ast.Attribute) else "id"
    for pair in CONFUSED_ROUTINES:
        if routine in pair:
            yield _with(call, func=_with(call.func, **{field: pair[1 - pair.index(routine)]}))


def _routine(node: ast.AST) -> str:
    match node:
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
            return name
    return ""


def _written(node: ast.AST, *patterns: str) -> Iterator[ast.AST]:
    for pattern in patterns:
        yield ast.parse(pattern.format(ast.unparse(node)), mode="eval").body


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
