"""Find what a student wrote or drew for each question that a person marks."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Protocol
from urllib.parse import unquote

import msgspec

from regression_course.gradebook.work import Answer
from regression_course.lessons import HEADING, WRITE_HERE
from regression_course.running.planning import cells_to_run
from regression_course.running.submitted import Cell, parse_notebook, runnable
from regression_course.written import WrittenQuestion, picture_uris

MAX_WRITTEN = 20_000  # characters kept of an answer, apart from its pictures
ELSEWHERE = "[Nothing is under the question. This is from elsewhere in the notebook.]"
_PICTURE = re.compile(
    r"data:image/[\w+.-]+;base64,[\w+/=]+"  # Colab keeps a pasted picture in the text itself
    r"|(?<=[(<\"'])attachment:(?:[^()>\"'\n]|\([^()\n]*\))+"
)


class CellOutput(Protocol):
    number: int  # counted from 1
    printed: str
    figures: list[bytes]


class _CellPictures(msgspec.Struct):
    attachments: dict[str, dict[str, str | list[str]]] | None = None


class _NotebookPictures(msgspec.Struct):
    cells: list[_CellPictures]


def find_answers(
    questions: Sequence[WrittenQuestion],
    given: Collection[str],
    cells: Sequence[Cell],
    content: bytes = b"",
    outputs: Sequence[CellOutput] = (),
) -> dict[str, Answer]:
    """Each question's answer, by name.

    `given` has the text of the blank copy's cells. `content` is the notebook's file, for its pasted
    pictures, and `outputs` is what its cells showed when they were graded.
    """
    found: dict[str | None, dict[int, str]] = {None: {}} | {q.name: {} for q in questions}
    for name, index, text in _new_text(questions, given, cells):
        found[name][index] = text
    pictures = pasted_pictures(content) if any("attachment:" in c.source for c in cells) else {}
    shown = {output.number - 1: output for output in outputs}
    drawing = {index for index, output in shown.items() if output.figures}
    prose = {index for index, cell in enumerate(cells) if cell.cell_type != "code"}

    answers = {}
    for question in questions:
        parts, elsewhere = found[question.name], {}
        if question.figure_variable and not drawing & parts.keys():
            setting = re.compile(rf"^{question.figure_variable}\b.*=", re.MULTILINE)
            elsewhere = {i: cells[i].source for i in drawing if setting.search(cells[i].source)}
        elif not parts and not question.is_figure:
            elsewhere = {index: text for index, text in found[None].items() if index in prose}
        note = [ELSEWHERE] if elsewhere and not parts else []
        parts = dict(sorted((parts | elsewhere).items()))
        if question.is_figure:  # the caption goes next to the figure, above the code
            parts = {index: parts[index] for index in parts if index in prose} | parts
        answers[question.name] = _answer(note, parts, cells, pictures, shown)
    return answers


def _new_text(
    questions: Sequence[WrittenQuestion], given: Collection[str], cells: Sequence[Cell]
) -> Iterator[tuple[str | None, int, str]]:
    """What is new in each cell, with the cell's index and the question that it comes under.

    Students write under the heading, over it, in new cells and in the question's own cell. So an
    answer is whatever is new, from the question or its heading to the next cell of the lesson.
    """
    openings = set(map(_opening, given)) - {""}
    openings |= {_opening(title) for text in given for title in re.findall(r"(?m)^##+ .*", text)}
    current, is_drawing = None, False  # a figure's code comes between its question and its heading
    for index, cell in enumerate(cells):
        source = cell.source.strip()
        is_code = cell.cell_type == "code"
        asked = [q for q in questions if q.text and source.startswith(q.text)]
        if heading := HEADING.search(source):
            current = next((q for q in questions if q.name == heading["name"]), None)
            is_drawing = False
        elif asked:
            current = max(asked, key=lambda question: len(question.text))
            is_drawing = current.is_figure
        elif source and not (is_code and is_drawing):
            may_differ = is_code or source.startswith("#")  # a section, in another version
            is_lessons = source in given or (may_differ and _opening(source) in openings)
            current = None if is_lessons else current
        text = HEADING.sub("", source.removeprefix(current.text if current else ""))
        if source not in given and (text := text.replace(WRITE_HERE, "").strip()):
            yield current.name if current else None, index, text


def _opening(source: str) -> str:
    """What a cell of the lesson still starts with once it has been filled in or reworded."""
    return re.split(r"[\n(=]", source, maxsplit=1)[0].strip()


def _answer(
    note: list[str],
    parts: Mapping[int, str],
    cells: Sequence[Cell],
    pictures: Mapping[int, Mapping[str, str]],
    shown: Mapping[int, CellOutput],
) -> Answer:
    blocks, attachments = list(note), dict[str, str]()
    for index, text in parts.items():
        if cells[index].cell_type == "code":
            blocks.append(f"````python\n{text}\n````")
        else:
            blocks.append(_with_pictures_named(text, pictures.get(index, {}), attachments))
    text = "\n\n".join(dict.fromkeys(blocks))
    if len(text) > MAX_WRITTEN:
        text = f"{text[:MAX_WRITTEN]}\n\n[cut short here]"

    results = {i: shown[i] for i in parts if i in shown and (shown[i].figures or shown[i].printed)}
    if not results:
        return Answer(text, attachments)
    code = runnable(cells[: max(results) + 1])
    return Answer(
        text,
        attachments,
        figures=[figure for output in results.values() for figure in output.figures],
        printed="".join(output.printed for output in results.values()),
        code_digest=_digest("\n".join(code[index] for index in cells_to_run(code, results))),
    )


def _with_pictures_named(text: str, pasted: Mapping[str, str], attachments: dict[str, str]) -> str:
    """Name each picture by its content, since every cell calls its own `image.png`."""

    def rename(reference: re.Match[str]) -> str:
        label = reference[0].removeprefix("attachment:")
        picture = pasted.get(label) or pasted.get(unquote(label), reference[0])
        if not picture.startswith("data:"):
            return reference[0]
        attachments[name := _digest(picture)] = picture
        return f"attachment:{name}"

    return _PICTURE.sub(rename, text)


def pasted_pictures(content: bytes) -> dict[int, dict[str, str]]:
    try:
        stored = parse_notebook(content, _NotebookPictures).cells
    except (ValueError, msgspec.DecodeError):
        return {}  # the marker is shown that a picture is missing
    return {index: picture_uris(cell.attachments or {}) for index, cell in enumerate(stored)}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
