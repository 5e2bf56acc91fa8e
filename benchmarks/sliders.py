"""Sliders: one frame, beside ipywidgets.interact drawing the same figure.

Both run in an in-process Jupyter kernel, at double pixel density, from a change of a control to
the message that carries the picture. The peer is spared some of its usual work: it keeps the
figure and all that stays still, where a function under `interact` would build them again.
"""

import itertools
from collections.abc import Iterator

import ipywidgets
import matplotlib.pyplot as plt
from ipykernel.inprocess.manager import InProcessKernelManager
from IPython.display import display

from benchmarks.timing import Timing, Work, race
from helpers import explore, plots
from helpers.plots.style import SCREEN_DPI


def rows(names=explore.__all__) -> Iterator[Timing]:
    manager = InProcessKernelManager()
    manager.start_kernel()
    try:
        plt.switch_backend("module://matplotlib_inline.backend_inline")
        plots.use_style()
        for name in names:
            make = getattr(explore, name)
            peers = {"interact": dragging(under_interact(make()))}
            yield race(name, dragging(make()), peers, target=5)
    finally:
        manager.shutdown_kernel()


def under_interact(slider):
    """Hand a slider's figure and drawing to `interact`."""
    figure = slider.canvas.figure
    figure.set(dpi=SCREEN_DPI, layout_engine="constrained")  # the retina format doubles this

    def redraw(**values):
        with slider.canvas.frame(lambda: slider.draw(**values)) as (_, readouts):
            figure.suptitle("     ".join(readouts))
            display(figure)

    for widget in slider.view.widgets.values():
        widget.unobserve(slider.view._on_move, "value")
    ipywidgets.interact(redraw, **slider.view.widgets)
    return slider


def dragging(slider) -> Work:
    """Work that draws one frame. Each control in turn goes to its middle, and then back."""
    moves = [(w, w.value, midway(slider, name)) for name, w in slider.view.widgets.items()]
    frames = itertools.cycle([(w, value) for w, start, away in moves for value in (away, start)])

    def drag():
        widget, value = next(frames)
        widget.value = value

    return drag


def midway(slider, name):
    others = [stop for stop in slider.stops(name) if stop != slider.values[name]]
    return others[len(others) // 2]
