"""Find work that is more alike than honest work is. It never changes a score.

Right answers share the phrases that the task calls for, so a phrase counts for less the more
students use it, and for nothing if the handout has it. A passage is evidence when most of its
unusual phrases are in one other notebook too.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from regression_course.marking.passages import Kind, Passage, passages
from regression_course.running.submitted import Cell

Who = TypeVar("Who")

# This many phrases, which nobody else has, are enough to list a pair. Kinds add up.
_ENOUGH: dict[Kind, float] = {"prose": 14, "comments": 8, "code": 35}
_SHARE_OF_PASSAGE = 0.6
# A phrase that this share of the class has says nothing. Many find the same good way to code.
_MANY: dict[Kind, float] = {"prose": 0.2, "comments": 0.2, "code": 0.04}
_FEW = 4  # students who count as few in any class
_NEIGHBOURS = 2


@dataclass(frozen=True)
class Evidence:
    """A cell from each notebook, in pieces that say whether they are shared."""

    kind: Kind
    first: list[tuple[str, bool]]
    second: list[tuple[str, bool]]


@dataclass(frozen=True)
class AlikePair(Generic[Who]):
    first: Who
    second: Who
    strength: float  # 1 is just enough to be listed
    evidence: list[Evidence]


@dataclass(frozen=True)
class _Work:
    passages: list[tuple[Passage, set[int]]]  # each with the phrases that are not the handout's
    phrases: set[int]


def alike_pairs(notebooks: Mapping[Who, Sequence[Cell]], given: Collection[str]) -> list[AlikePair]:
    """The strongest first. `given` has the text of each cell that everyone was handed."""
    either_kind = [Cell(kind, source) for source in given for kind in ("code", "markdown")]
    handed_out = {phrase for passage in passages(either_kind) for phrase in passage.phrases()}
    authors = list(notebooks)
    works = [_own_work(cells, given, handed_out) for cells in notebooks.values()]
    weights = _weights(works)

    pairs = []
    for first, second in _candidates(works, weights):
        forward = list(_borrowed(works[first], works[second], weights))
        backward = list(_borrowed(works[second], works[first], weights))
        if _strength(backward, weights) > _strength(forward, weights):
            first, second, forward = second, first, backward
        if (strength := _strength(forward, weights)) >= 1:
            forward.sort(key=lambda found: -_strength([found], weights))
            evidence = [_side_by_side(*found, works[second]) for found in forward]
            pairs.append(AlikePair(authors[first], authors[second], strength, evidence))
    return sorted(pairs, key=lambda pair: -pair.strength)


def _own_work(cells: Sequence[Cell], given: Collection[str], handed_out: set[int]) -> _Work:
    own = passages(cell for cell in dict.fromkeys(cells) if cell.source.strip() not in given)
    found = [(passage, set(passage.phrases()) - handed_out) for passage in own]
    return _Work(found, set().union(*(phrases for _, phrases in found)))


def _weights(works: Sequence[_Work]) -> dict[int, float]:
    """How surprising each phrase is: 1 if one or two students have it, and 0 if many do."""
    counts = Counter(phrase for work in works for phrase in work.phrases)
    many = {kind: max(_FEW + 1, share * len(works)) for kind, share in _MANY.items()}

    def surprise(count: int, kind: Kind) -> float:
        return max(0, math.log(many[kind] / max(2, count), many[kind] / 2))

    return {
        phrase: surprise(counts[phrase], passage.kind)
        for work in works
        for passage, phrases in work.passages
        for phrase in phrases
    }


def _candidates(works: Sequence[_Work], weights: Mapping[int, float]) -> list[tuple[int, int]]:
    """Pairs worth comparing: they share several unusual phrases, or a whole passage.

    Each student who has one meets only the next few who do, so the time is linear.
    """
    holders: defaultdict[frozenset[int] | int, list[int]] = defaultdict(list)
    for index, work in enumerate(works):
        unusual = {frozenset(filter(weights.get, phrases)) for _, phrases in work.passages}
        for sign in unusual | set[int]().union(*unusual):
            holders[sign].append(index)
    shared: Counter[tuple[int, int]] = Counter()
    for sign, students in holders.items():
        for step in range(1, _NEIGHBOURS + 1):
            for pair in zip(students, students[step:], strict=False):
                shared[pair] += 1 if isinstance(sign, int) else len(sign)
    return sorted(pair for pair, count in shared.items() if count >= min(_ENOUGH.values()))


def _borrowed(
    work: _Work, other: _Work, weights: Mapping[int, float]
) -> Iterator[tuple[Passage, set[int]]]:
    """Each passage that is mostly in the other work too, with the phrases that they share."""
    for passage, phrases in work.passages:
        shared = phrases & other.phrases
        weight = _weight(shared, weights)
        if weight and weight >= _SHARE_OF_PASSAGE * _weight(phrases, weights):
            yield passage, shared


def _strength(borrowed: Iterable[tuple[Passage, set[int]]], weights: Mapping[int, float]) -> float:
    kinds = {phrase: passage.kind for passage, shared in borrowed for phrase in shared}
    return math.fsum(weights[phrase] / _ENOUGH[kind] for phrase, kind in kinds.items())


def _weight(phrases: Iterable[int], weights: Mapping[int, float]) -> float:
    return math.fsum(map(weights.__getitem__, phrases))


def _side_by_side(passage: Passage, shared: set[int], other: _Work) -> Evidence:
    closest, _ = max(other.passages, key=lambda found: len(found[1] & shared))
    return Evidence(passage.kind, passage.pieces(shared), closest.pieces(shared))
