"""The global names that a cell binds and uses, read from its text."""

import ast
import re
import symtable
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

_LONGEST_PARSED = 50_000
_PARSING = threading.Lock()  # warning filters are shared by all threads
_READS_TEXT = {"eval", "exec", "get_ipython"}
_MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
_SET_UP_MAGIC = re.compile(r"^[ \t]*(!|%(pip|conda|matplotlib)\b).*", re.MULTILINE)


@dataclass(frozen=True)
class Names:
    """A cell's global names."""

    binds: frozenset[str]
    uses: frozenset[str]
    imports: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    used_inside: frozenset[str] = frozenset()  # by its functions
    filled: frozenset[str] = frozenset()  # bound to more than a blank
    blanks: tuple[tuple[str, range], ...] = ()  # answers that are not filled in, with their lines
    checks: frozenset[str] = frozenset()  # the exercises that it checks
    only_checks: bool = False


_UNKNOWN = Names(binds=frozenset(), uses=frozenset("*"))


def gives_answer(source: str, name: str) -> bool:
    """Whether the text defines `name` as more than a blank. It need not be valid Python."""
    if (names := names_in(source)) is not _UNKNOWN:
        return name in names.filled
    return bool(re.search(rf"^(def +{name}\b|{name} *=)", source, re.MULTILINE))


def names_in(source: str) -> Names:
    if len(source) > _LONGEST_PARSED:
        return _UNKNOWN
    return _parse(source)


@lru_cache(maxsize=1024)  # a class hands in the same lesson cells again and again
def _parse(source: str) -> Names:
    python = _MAGIC.sub(r"\1pass", source)
    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            tree, table = ast.parse(python), symtable.symtable(python, "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _UNKNOWN

    top, inner = table.get_symbols(), list(_inner_globals(table))
    binds = {s.get_name() for s in [*top, *inner] if s.is_assigned() or s.is_imported()}
    uses = {s.get_name() for s in [*top, *inner] if s.is_referenced()}
    inside = {symbol.get_name() for symbol in inner}
    uses -= _assigned_before_use(tree) - inside
    uses |= {n.target.id for n in ast.walk(tree) if _is_update(n)}  # type: ignore[attr-defined]
    if uses & _READS_TEXT or _MAGIC.search(_SET_UP_MAGIC.sub("", source)):
        uses.update(re.findall(r"\w+", source))
    blanks = [(name, _lines(node)) for node in tree.body if (name := _blank_name(node))]
    defined = {_defined_name(node) for node in tree.body if not _blank_name(node)}
    checks = [name for node in tree.body if (name := _checked_name(node))]
    return Names(
        binds=frozenset(binds),
        uses=frozenset(uses),
        imports=frozenset(s.get_name() for s in top if s.is_imported() and not s.is_assigned()),
        functions=frozenset(n.name for n in tree.body if isinstance(n, ast.FunctionDef)),
        used_inside=frozenset(inside),
        filled=frozenset(binds - ({name for name, _ in blanks} - defined)),
        blanks=tuple(blanks),
        checks=frozenset(checks),
        only_checks=0 < len(checks) == len(tree.body),
    )


def _assigned_before_use(cell: ast.Module) -> set[str]:
    """Names such as `ax` in a cell that starts a figure: their earlier values do not matter."""
    fresh, read = set(), set()
    for statement in cell.body:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        read |= {name.id for name in names if not isinstance(name.ctx, ast.Store)}
        for target in statement.targets if isinstance(statement, ast.Assign) else []:
            fresh |= {node.id for node in ast.walk(target) if isinstance(node, ast.Name)} - read
    return fresh


def _inner_globals(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    pending = table.get_children()
    while pending:
        scope = pending.pop()
        pending += scope.get_children()
        yield from (symbol for symbol in scope.get_symbols() if symbol.is_global())


def _is_update(node: ast.AST) -> bool:
    return isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)


def _lines(statement: ast.stmt) -> range:
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    return range(first, (statement.end_lineno or first) + 1)


def _defined_name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.FunctionDef(name=name):
            return name
    return None


def _checked_name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)), ast.Name(answer)])):
            return name if answer == name else None
    return None


def _blank_name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign(value=ast.Constant(value=value)) if value is ...:
            return _defined_name(statement)
        case ast.FunctionDef(name=name, body=body):
            returns = any(isinstance(node, ast.Return) for node in ast.walk(statement))
            match body[-1]:
                case ast.Raise(exc=ast.Name(id="NotImplementedError")) if not returns:
                    return name
    return None
