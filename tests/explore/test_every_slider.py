"""What holds for every slider that `helpers.explore` lists."""

import numpy as np
import pytest
from PIL import ImageChops

from helpers import explore

# Matplotlib 3.10.0, which Colab has, calls pyparsing by names that are deprecated.
pytestmark = pytest.mark.filterwarnings("error", r"ignore:.\w+. (argument is )?deprecated")


@pytest.fixture(scope="module", params=explore.__all__)
def slider(request):
    return getattr(explore, request.param)()


def ends(slider, name):
    return slider.stops(name)[0], slider.stops(name)[-1]


def panels(slider):
    """The picture below its readouts, so that a changed number alone does not count."""
    picture = slider.picture()
    top = picture.height - max(ax.bbox.y1 for ax in slider.axes)
    return picture.crop((0, top, picture.width, picture.height))


def test_each_control_changes_the_picture_from_end_to_end(slider):
    start, first = slider.values, slider.picture()
    for name in slider.controls:
        low, high = (panels(slider.set(**{name: end})) for end in ends(slider, name))
        assert ImageChops.difference(low, high).getbbox(), f"{name} changes nothing"
        slider.set(**start)
    assert slider.picture() == first, "a frame depends on the frames before it"


def test_every_corner_of_the_controls_draws(slider):
    limits = {name: ends(slider, name) for name in slider.controls}
    for corner in np.ndindex(*[2] * len(limits)):
        values = {name: limits[name][end] for name, end in zip(limits, corner, strict=True)}
        assert slider.picture(**values).getextrema()[0][0] < 100
        assert "nan" not in slider.readout.split(), values


def test_controls_axes_and_picture_are_labelled(slider):
    assert len(slider.alt.split()) >= 4
    assert all(control.label for control in slider.controls.values())
    assert all(ax.get_xlabel() for ax in slider.axes if ax.axison)
    assert slider.axes[0].get_ylabel()


def test_live_text_is_plain_and_keeps_to_its_strip(slider):
    with slider.canvas.frame(lambda: slider.draw(**slider.values)) as (_, readouts):
        assert not any(text.count("$") > 1 for text in readouts)
        assert all(text.count("\n") < 3 for text in readouts)
