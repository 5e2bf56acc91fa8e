"""Cut a notebook into passages of prose, comments and code, and each passage into phrases."""

import builtins
import keyword
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from regression_course.running.submitted import Cell

Kind = Literal["prose", "comments", "code"]
Span = tuple[int, int]

PHRASE_LENGTH: dict[Kind, int] = {"prose": 4, "comments": 3, "code": 10}  # in words or tokens
_LONGEST_CELL = 20_000  # characters that are compared
_WORD = re.compile(r"[\u3040-\u9fff]|\w+")  # Chinese and Japanese have no spaces between words
_PICTURE = re.compile(r"(?:attachment|data):[^\s)\"']+")
_TOKEN = re.compile(
    r"""(?P<comment>\#.*|'''(?s:.*?)'''|\"\"\"(?s:.*?)\"\"\")
    | '[^'\n]*' | "[^"\n]*" | \.\w+ | (?P<name>[^\W\d]\w*) | \w+ | \S""",
    re.VERBOSE,
)
_PYTHON_NAMES = frozenset([*keyword.kwlist, *dir(builtins)])


@dataclass(frozen=True)
class Passage:
    kind: Kind
    source: str  # the whole cell
    tokens: list[str]
    spans: list[Span]  # where each token is in the cell

    def phrases(self) -> list[int]:
        """A hash for each run of tokens, in order."""
        runs = (self.tokens[start:] for start in range(PHRASE_LENGTH[self.kind]))
        return list(map(hash, zip(*runs, strict=False)))

    def pieces(self, shared: Collection[int]) -> list[tuple[str, bool]]:
        """The whole cell in pieces, each with whether it lies in a shared phrase."""
        last = PHRASE_LENGTH[self.kind] - 1
        covered = {
            position
            for start, phrase in enumerate(self.phrases())
            if phrase in shared
            for position in range(start, start + last + 1)
        }
        marked: list[Span] = []
        for position in sorted(covered):
            start, end = self.spans[position]
            joins = position - 1 in covered and not _WORD.search(self.source, marked[-1][1], start)
            marked.append((marked.pop()[0] if joins else start, end))
        edges = [0, *(edge for span in marked for edge in span), len(self.source)]
        return [
            (self.source[edges[index] : edges[index + 1]], index % 2 == 1)
            for index in range(len(edges) - 1)
        ]


def passages(cells: Iterable[Cell]) -> Iterator[Passage]:
    for cell in cells:
        if cell.cell_type == "code":
            yield from _code_and_comments(cell.source[:_LONGEST_CELL])
        else:
            source = _PICTURE.sub("", cell.source)[:_LONGEST_CELL]
            yield _words("prose", source, [(0, len(source))])


def _words(kind: Kind, source: str, within: Iterable[Span]) -> Passage:
    words = [word for start, end in within for word in _WORD.finditer(source, start, end)]
    return Passage(kind, source, [w[0].casefold() for w in words], [w.span() for w in words])


def _code_and_comments(source: str) -> Iterator[Passage]:
    """Variables all read alike, so that renaming them hides nothing."""
    tokens, spans, comments = [], [], []
    for token in _TOKEN.finditer(source):
        if token.lastgroup == "comment":
            comments.append(token.span())
        else:
            is_variable = token.lastgroup == "name" and token[0] not in _PYTHON_NAMES
            tokens.append("name" if is_variable else token[0].replace("'", '"'))
            spans.append(token.span())
    yield Passage("code", source, tokens, spans)
    if comments:
        yield _words("comments", source, comments)
