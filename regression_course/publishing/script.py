"""Reading the cells headed `### SLIDES`, which docs/slides.md describes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.publishing.outputs import (
    Output,
    exercise_heading,
    find_output,
    public_outputs,
)
from regression_course.written import picture_uris

NamedValues = dict[str, list[str]]  # by control, as the author typed them

_MINUTES = re.compile(r"\((\d+) min\w*\)")
_FENCE = r"^```.*?^```"  # nothing in a block of code has a meaning here
_TITLE = re.compile(rf"{_FENCE}|^## +(?P<title>[^\n]*)", re.MULTILINE | re.DOTALL)
_PART = re.compile(
    rf"""{_FENCE}
    | ^(?P<kind>Figure|Printed|Slider|Exercise|Answer):(?P<words>[^\n]*)
    | ^(?P<pause>\.\ \.\ \.)\ *$
    | (?P<poll>(?:^[-*]\ \[[ xX]\]\ [^\n]+\n?)+)
    | ^Notes:(?P<notes>.*)""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)


@dataclass(frozen=True)
class Poll:
    question: str
    options: list[str]
    right: int


@dataclass(frozen=True)
class Block:
    """A piece of a slide: Text, a Poll, its Answer, an Exercise, or one of the lesson's outputs."""

    kind: str
    text: str = ""
    poll: Poll | None = None
    output: Output | None = None
    values: NamedValues = field(default_factory=dict)  # a slider starts on the first of each


@dataclass
class Slide:
    title: str
    steps: list[list[Block]]  # each step appears on a click
    notes: str = ""

    @property
    def blocks(self) -> list[Block]:
        return [block for step in self.steps for block in step]


@dataclass(frozen=True)
class Section:
    title: str
    minutes: int
    slides: list[Slide]
    pictures: dict[str, str]  # those pasted into its cell, as data URIs by name


def read_sections(solution: NotebookNode, title: str) -> list[Section]:
    """The slides, joined to the stored outputs. Every line that names nothing is reported."""
    reader = _Reader(solution)
    sections = [
        reader.section(heading[1], cell)
        for cell in solution.cells
        if (heading := lessons.SLIDES.search(cell.source))
    ]
    if reader.faults:
        raise CourseError("\n  ".join([f"The slides of {title} need changes:", *reader.faults]))
    return sections


def refuse_broken_slides(paths: list[Path]) -> None:
    for path in paths:
        read_sections(lessons.read_notebook(path), str(path))


def blocks_of(sections: list[Section]) -> list[Block]:
    return [block for section in sections for slide in section.slides for block in slide.blocks]


class _Reader:
    def __init__(self, solution: NotebookNode):
        self.solution = solution
        self.outputs = public_outputs(solution)
        self.last_poll: Poll | None = None
        self.faults: list[str] = []

    def section(self, heading: str, cell: NotebookNode) -> Section:
        source = lessons.SLIDES.sub("", cell.source, count=1)
        minutes = _MINUTES.search(heading)
        name = _MINUTES.sub("", heading).strip()
        (_, stray), *slides = _cut(_TITLE, source.replace("\r\n", "\n"))
        if stray or not slides:
            self.faults.append(f'Section "{name}": start each slide with a line "## Its title".')
        made = [self.slide(start["title"].strip(), body) for start, body in slides if start]
        pictures = picture_uris(cell.get("attachments", {}))
        return Section(name, int(minutes[1]) if minutes else 0, made, pictures)

    def slide(self, title: str, body: str) -> Slide:
        slide = Slide(title, [[]])
        for part, text_below in _cut(_PART, body):
            if part and part["pause"]:
                slide.steps.append([])
            elif part and part.lastgroup == "notes":
                slide.notes = part["notes"].strip()
            elif part:
                try:
                    slide.steps[-1].append(self.block(part, slide))
                except CourseError as error:
                    self.faults.append(f'Slide "{title}": {error}')
            if text_below:
                slide.steps[-1].append(Block("Text", text_below))
        return slide

    def block(self, part: re.Match[str], slide: Slide) -> Block:
        if part["poll"]:
            question = slide.blocks[-1].text if slide.blocks else slide.title
            self.last_poll = _poll(question, part["poll"].splitlines())
            return Block("Poll", poll=self.last_poll)
        kind, words = part["kind"], part["words"].strip()
        if kind == "Answer":
            if self.last_poll is None:
                raise CourseError('"Answer:" needs a poll above it.')
            return Block(kind, words, poll=self.last_poll)
        if kind == "Exercise":
            return Block(kind, exercise_heading(self.solution, words))
        words, *settings = words.split(";") if kind == "Slider" else [words]
        output = find_output(self.outputs, kind, words)
        return Block(kind, output=output, values=dict(map(_setting, filter(str.strip, settings))))


def _cut(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str] | None, str]]:
    """The text above the first match, and then each match with the text below it."""
    matches = [match for match in pattern.finditer(text) if match.lastgroup]
    ends = [*(match.start() for match in matches), len(text)]
    for match, end in zip([None, *matches], ends, strict=True):
        yield match, text[match.end() if match else 0 : end].strip()


def _poll(question: str, lines: list[str]) -> Poll:
    boxes, options = zip(*(line.split("] ", 1) for line in lines), strict=True)
    ticked = [index for index, box in enumerate(boxes) if box.lower().endswith("x")]
    if len(ticked) != 1:
        raise CourseError('a poll needs exactly one right option, marked "- [x]".')
    return Poll(question, list(options), ticked[0])


def _setting(text: str) -> tuple[str, list[str]]:
    name, equals, values = text.partition("=")
    if not equals:
        raise CourseError(f"write {text.strip()!r} as a control and its values: n = 10, 400.")
    return name.strip(), [value.strip() for value in values.split(",")]
