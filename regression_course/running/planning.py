"""Work out from their names which cells need running, without running any.

The student's own cells always run. A cell that is as the lesson gave it runs only if one of
theirs could depend on it.
"""

import builtins
from collections.abc import Collection, Sequence

from regression_course.running.names import Names, names_in

_READS_EVERYTHING = {"globals", "locals", "vars", "__main__", "*"}
_BUILTINS = frozenset(dir(builtins))


def cells_to_run(cells: Sequence[str], own: Collection[int]) -> list[int]:
    names = [names_in(cell) for cell in cells]
    if any(names[index].uses & _READS_EVERYTHING for index in own):
        return list(range(len(cells)))
    stateless = _stateless(names)
    first_bound = {name: i for i, cell in reversed(list(enumerate(names))) for name in cell.binds}
    variables = first_bound.keys() - stateless
    chosen, size = {0, *own} if cells else set(), 0  # the first cell sets the lesson up
    while size < len(chosen):
        size = len(chosen)
        wanted = {name for index in chosen for name in names[index].uses}
        # Any mention of a variable may change it, as `rng.normal()` does.
        state = wanted.union(*(names[index].binds for index in chosen)) - stateless
        # What happens to a variable after it is last read cannot matter, if cells are in order.
        reads = [(index, name) for index in chosen for name in names[index].uses & variables]
        is_in_order = all(first_bound[name] <= index for index, name in reads)
        end = max((index for index, _ in reads), default=0) if is_in_order else len(cells)
        chosen.update(
            index
            for index, cell in enumerate(names)
            if cell.binds & wanted & stateless
            or (index < end and (cell.binds & wanted or cell.uses & state))
        )
    return sorted(chosen)


def without_stale_blanks(cells: Sequence[str], exercises: Collection[str]) -> list[str]:
    """Take out each blank that would undo an answer given elsewhere. The rest of its cell stays."""
    names = [names_in(cell) for cell in cells]
    answered = {name for cell in names for name in cell.filled}.intersection(exercises)
    kept = []
    for source, cell in zip(cells, names, strict=True):
        stale = {line for name, lines in cell.blanks if name in answered for line in lines}
        kept.append("\n".join(s for n, s in enumerate(source.split("\n"), 1) if n not in stale))
    return kept


def _stateless(cells: list[Names]) -> set[str]:
    """Modules, built-ins, and functions that reach no variable: using these changes nothing."""
    variables = {name for cell in cells for name in cell.binds - cell.imports - cell.functions}
    while reaching := {
        name for cell in cells if cell.used_inside & variables for name in cell.functions
    }.difference(variables):
        variables |= reaching
    return set(_BUILTINS).union(*(cell.imports | cell.functions for cell in cells)) - variables
