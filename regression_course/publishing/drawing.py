"""Drawing a slider's frames. This runs in the kernel, after the lesson's own code."""

import itertools
import json
from pathlib import Path
from typing import Any

from PIL import Image

from helpers.explore.controls import Choice
from helpers.explore.engine import Slider
from helpers.plots.style import DENSITY
from regression_course.errors import CourseError
from regression_course.files import write_whole
from regression_course.publishing.grid import coarse_grid, named_stops
from regression_course.publishing.script import NamedValues

INDEX = "index.json"
FRAME_DENSITY = 1.5


def draw_requested(namespace: dict[str, Any], requests: list[dict[str, Any]]) -> list[str]:
    """Draw the slider that each named cell returned, and list the faults."""
    faults = []
    for request in requests:
        slider = namespace["Out"].get(request["execution"])
        try:
            if not isinstance(slider, Slider):
                raise CourseError("the slider must be the last line of its cell, with no name.")
            draw_frames(slider, request["values"], request["frames"], Path(request["folder"]))
        except CourseError as error:
            faults.append(f"Cell {request['cell'] + 1}: {error}")
    return faults


def draw_frames(slider: Slider, values: NamedValues, frames: int, folder: Path) -> None:
    """Write 0.webp, 1.webp and so on, with the last control changing fastest, and their index."""
    named = {name: named_stops(slider.controls, name, texts) for name, texts in values.items()}
    grid = coarse_grid(slider.controls, named, frames)
    folder.mkdir(parents=True, exist_ok=True)
    readouts = []
    for number, setting in enumerate(itertools.product(*grid.values())):
        picture = slider.picture(**dict(zip(grid, setting, strict=True)))
        width, height = (round(side * FRAME_DENSITY / DENSITY) for side in picture.size)
        smaller = picture.resize((width, height), Image.Resampling.HAMMING)
        smaller.save(folder / f"{number}.webp", quality=70, method=2)
        readouts.append(slider.readout)
    controls = [
        {
            "name": name,
            "label": control.label,
            "is_choice": isinstance(control, Choice),
            "texts": [control.text(stop) for stop in grid[name]],
            "start": grid[name].index(control.initial),
            "named": {
                text: grid[name].index(stop)
                for text, stop in zip(values.get(name, []), named.get(name, []), strict=True)
            },
        }
        for name, control in slider.controls.items()
    ]
    index = {"alt": slider.alt, "controls": controls, "readouts": readouts}
    write_whole(folder / INDEX, json.dumps(index).encode())  # last, so it shows that all is there
