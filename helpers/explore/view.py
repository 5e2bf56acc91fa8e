"""A slider in a notebook: one widget with the controls and the picture, and then a still.

JupyterLab restores a widget after a reload, but forgets how to update an ordinary output. So the
moving picture is inside the widget. A widget is lost on saving and export, so a still follows it,
which the widget's style hides. Every picture states its own settings, and so is never wrong.
"""

import html
import threading
import traceback
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets
from IPython import get_ipython
from IPython.display import DisplayHandle, display

from helpers.explore.controls import Choice, Control, Integer, Linear
from helpers.plots.output import Output

if TYPE_CHECKING:
    from helpers.explore.engine import Slider

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
STILL_DELAY = 0.3  # seconds after the last move, so that dragging sends each picture once
STYLE = Path(__file__).with_name("view.css").read_text("utf-8")
NOTICES = (
    '<p class="slider-off">These controls are off, because the kernel has restarted or stopped. '
    "Run the cells above, and then this cell.</p>"
    '<p class="slider-late">Waiting for the kernel: the picture is not yet for these settings.</p>'
)
# Saved with the still. Where the widget is gone, it shows advice in place of JupyterLab's error.
IF_WIDGET_IS_LOST = (
    "<style>.jp-OutputArea-child:has(+ * .slider-still):not(:has(.course-slider)) {display: none} "
    ".jp-OutputArea-child .slider-still p {display: block !important}</style>"
    "<p hidden>Run the cells above, and then run this cell to get the controls.</p>"
)


class View:
    """The widgets of one slider, and the stills of the cells that show it."""

    def __init__(self, slider: "Slider"):
        self.slider = slider
        self.widgets = {name: _widget(control) for name, control in slider.controls.items()}
        for widget in self.widgets.values():
            widget.observe(self._on_move, "value")
        self.picture = ipywidgets.HTML()
        # It is saved with the still, so it must be the same on every run.
        self._still_class = f"still-{zlib.crc32(slider.alt.encode()):x}"
        self._box = self._lay_out()
        self._stills: list[DisplayHandle] = []
        self._still_timer: threading.Timer | None = None
        self._shown_in_cell: int | None = None

    def show(self) -> None:
        """Display the slider, unless the cell that is running has shown it already."""
        cell = get_ipython().execution_count
        if cell == self._shown_in_cell:
            return
        self._shown_in_cell = cell
        frame = self._frame(quick=False)
        self.picture.value = frame[0]["text/html"]
        labels = "; ".join(control.label for control in self.slider.controls.values())
        widget = {"version_major": 2, "version_minor": 0, "model_id": self._box.model_id}
        fallback = f"Run this cell to get the controls: {labels}"
        display({WIDGET_VIEW: widget, "text/plain": fallback}, raw=True)
        data, metadata = self._as_still(frame)
        self._stills.append(display(data, metadata=metadata, raw=True, display_id=True))

    def move(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            self.widgets[name].value = value

    def _lay_out(self) -> ipywidgets.VBox:
        longest = max(len(control.label) for control in self.slider.controls.values())
        for widget in self.widgets.values():
            widget.style.description_width = f"{0.56 * longest + 1:.0f}em"
            widget.layout = ipywidgets.Layout(width=f"{0.56 * longest + 37:.0f}em", max_width="98%")
        # Front ends other than JupyterLab give no way to say "the output after this one".
        style = f"{STYLE} .{self._still_class}:not(.jp-OutputArea *) {{display: none}}"
        notices = ipywidgets.HTML(f"<style>{style}</style>{NOTICES}").add_class("slider-notices")
        self.picture.add_class("slider-picture")
        box = ipywidgets.VBox([*self.widgets.values(), notices, self.picture])
        return box.add_class("course-slider")

    def _on_move(self, change: object) -> None:
        self.slider.values = {name: widget.value for name, widget in self.widgets.items()}
        try:
            frame = self._frame(quick=True)
        except Exception:
            # Raised from a control, an error would go only to a log that nobody has open.
            report = f"This slider failed at {self.slider.settings()}.\n\n{traceback.format_exc()}"
            frame = {"text/html": f"<pre>{html.escape(report)}</pre>", "text/plain": report}, {}
        self.picture.value = frame[0]["text/html"]
        if self._still_timer:
            self._still_timer.cancel()
        self._still_timer = threading.Timer(STILL_DELAY, self._update_stills, [frame])
        self._still_timer.start()

    def _update_stills(self, frame: Output) -> None:
        data, metadata = self._as_still(frame)
        for still in self._stills:
            still.update(data, metadata=metadata, raw=True)

    def _frame(self, *, quick: bool) -> Output:
        values = self.slider.values
        data, metadata = self.slider.output(values, quick=quick)
        settings = "; ".join(
            f"{html.escape(control.label)}: <b>{html.escape(control.text(values[name]))}</b>"
            for name, control in self.slider.controls.items()
        )
        data["text/html"] += f'<div class="slider-settings">{settings}</div>'
        return data, metadata

    def _as_still(self, frame: Output) -> Output:
        data, metadata = frame
        opening = f'<div class="slider-still {self._still_class}">{IF_WIDGET_IS_LOST}'
        return data | {"text/html": f"{opening}{data['text/html']}</div>"}, metadata


def _widget(control: Control) -> ipywidgets.ValueWidget:
    """Only stock widgets, which VS Code, JupyterHub and Colab have too."""
    stops = control.stops()
    shared = {"value": control.initial, "description": control.label}
    ends = {"min": stops[0], "max": stops[-1]}
    if isinstance(control, Linear):
        step, digits = control.spacing, control.format
        return ipywidgets.FloatSlider(**shared, **ends, step=step, readout_format=digits)
    if isinstance(control, Integer):
        return ipywidgets.IntSlider(**shared, **ends, step=control.step)
    options = [(control.text(stop), stop) for stop in stops]
    if isinstance(control, Choice):
        return ipywidgets.ToggleButtons(**shared, options=options, style={"button_width": "auto"})
    return ipywidgets.SelectionSlider(**shared, options=options)
