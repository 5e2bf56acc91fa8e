"""A notebook cut down to what grading needs, which is small enough to keep in the gradebook."""

from dataclasses import dataclass

import msgspec

from regression_course.running.messages import MEGABYTE
from regression_course.running.submitted import Cell, read_submitted
from regression_course.written_answers import pasted_pictures

MAX_PICTURES = 20 * MEGABYTE  # of those pasted into one notebook; the marker is told of the rest


@dataclass(frozen=True)
class Stripped:
    cells: list[Cell]
    pictures: list[str]  # data URIs
    content: bytes  # as a notebook file


def without_outputs(content: bytes) -> Stripped:
    submitted = read_submitted(content)
    has_pictures = any("attachment:" in cell.source for cell in submitted.cells)
    pasted = pasted_pictures(content) if has_pictures else {}
    stored, pictures, room = [], [], MAX_PICTURES
    for index, cell in enumerate(submitted.cells):
        attachments = {}
        for name, picture in pasted.get(index, {}).items():
            if (room := room - len(picture)) > 0:
                kind, _, data = picture.removeprefix("data:").partition(";base64,")
                attachments[name] = {kind: data}
                pictures.append(picture)
        stored.append(msgspec.to_builtins(cell) | {"attachments": attachments})
    notebook = {"cells": stored, "metadata": {"course": submitted.origin}}
    return Stripped(submitted.cells, pictures, msgspec.json.encode(notebook))
