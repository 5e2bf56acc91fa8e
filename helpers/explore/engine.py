"""The slider engine: controls, and a picture that is drawn again whenever one of them moves."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from PIL import Image

from helpers.explore.canvas import Canvas, Readout
from helpers.explore.controls import Control, reachable
from helpers.plots.output import Output, as_output, in_notebook

if TYPE_CHECKING:
    from helpers.explore.view import View

# Controls may call from a second thread, and Matplotlib's fonts and caches are shared.
_DRAWING = threading.RLock()


class Slider:
    """A picture with controls. Draw what stays still on `axes`, then hand the rest to `run`.

    Parameters
    ----------
    alt : str
        What the picture shows, for a screen reader.
    panels : int
        How many Axes stand side by side; `widths` are their relative widths.
    size : (float, float), optional
        Width and height in inches.

    Examples
    --------
    >>> from helpers.explore.controls import Linear
    >>> slider = Slider("A line through the origin")
    >>> def draw(slope):
    ...     slider.axes[0].plot([0, 1], [0, slope])
    ...     return f"It reaches {slope:.1f}"
    >>> slider.run(draw, slope=Linear("slope", 0, 2, start=1)).set(slope=2).readout
    'It reaches 2.0'
    """

    def __init__(
        self,
        alt: str,
        panels: int = 1,
        *,
        size: tuple[float, float] | None = None,
        widths: Sequence[float] | None = None,
    ):
        self.alt = alt
        self.canvas = Canvas(panels, size or (7.6 if panels == 1 else 9.6, 4.6), widths)
        self.axes = self.canvas.axes
        self.readout = ""
        self.view: View | None = None  # only in a notebook

    def run(self, draw: Callable[..., Readout], /, **controls: Control) -> Self:
        """Show the slider, and call `draw` with the controls' values whenever one moves.

        What `draw` adds to the axes lasts for one frame. It may return plain text to stand above
        the picture, or a list with a text for each panel.
        """
        self.draw = draw
        self.controls = controls
        self.values = {name: control.initial for name, control in controls.items()}
        self._paint()
        if in_notebook():
            from helpers.explore.view import View

            self.view = View(self)
            self.view.show()
        return self

    def stops(self, name: str) -> list[Any]:
        """Every value that the named control can take, in order."""
        return self.controls[name].stops()

    def set(self, **values: Any) -> Self:
        """Move controls as a hand would. An error in the frame is raised."""
        moved = {name: reachable(self.controls[name], value) for name, value in values.items()}
        self.values = self.values | moved
        if self.view:
            self.view.move(moved)
        self._paint()
        return self

    def settings(self, **values: Any) -> str:
        """The controls' labels with their current values, or with other values."""
        values = self.values | values
        return "; ".join(f"{c.label}: {c.text(values[name])}" for name, c in self.controls.items())

    def picture(self, **values: Any) -> Image.Image:
        """The current frame, or the one for other values, without moving the controls."""
        with _DRAWING:
            return self._paint(**values).convert("RGB")

    def save(self, path: str | Path, **values: Any) -> None:
        """Write `picture(**values)` to an image file."""
        self.picture(**values).save(path)

    def output(self, values: dict[str, Any], *, quick: bool) -> Output:
        """A frame as a notebook output."""
        with _DRAWING:
            picture = self._paint(**values)
            alt = f"{self.alt} {self.readout}".strip()
            return as_output(picture, alt, text=repr(self), quick=quick)

    def __repr__(self) -> str:
        return f"<Slider: {self.alt}>"

    def _paint(self, **values: Any) -> Image.Image:
        with _DRAWING:
            picture, texts = self.canvas.paint(lambda: self.draw(**self.values | values))
            self.readout = "; ".join(text.replace("\n", "; ") for text in texts if text)
            return picture

    def _ipython_display_(self) -> None:
        if self.view:
            self.view.show()
        else:
            print(self)
