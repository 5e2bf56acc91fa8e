"""What a notebook receives from sliders and figures, in a real kernel."""

import base64
import io

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

WIDGET = "application/vnd.jupyter.widget-view+json"
CELLS = {
    "imports": """
import time
import matplotlib.pyplot as plt
from helpers import explore, fit_line, plots
from helpers.explore.controls import Integer
from helpers.explore.engine import Slider
plots.use_style()
line = fit_line([1, 2, 3, 4], [1, 3, 2, 5])""",
    "last line": "explore.noisy_line()",
    "assigned": "slider = explore.noisy_line()",
    "again": "slider",
    "move": "slider.view.widgets['slope'].value = -2; time.sleep(1.5)",
    "live": "print(slider.view.picture.value)",
    "fragile": "fragile = Slider('Fragile').run(lambda n: str(1 / n), n=Integer('n', 0, 2, 1))",
    "break": "fragile.view.widgets['n'].value = 0; time.sleep(1.5)",
    "show": """plt.plot([1, 2])\nplots.show('A "line" <b>')""",
    "fit last": "plots.fit(line)",
    "fit assigned": "figure = plots.fit(line)",
    "fit saved": "plots.fit(line).savefig('fit.pdf')",
    "fit described": "plots.fit(line)\nplots.show('Mine')",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS.values())))
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MPLBACKEND", raising=False)
        NotebookClient(notebook).execute(cwd=tmp_path_factory.mktemp("kernel"))
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


@pytest.mark.parametrize("cell", ["last line", "assigned", "again"])
def test_a_slider_shows_once_as_controls_and_an_ordinary_picture(outputs, cell):
    controls, picture = outputs[cell]
    assert WIDGET in controls.data
    assert controls.data["text/plain"].endswith("true slope; noise (SD)")
    assert picture.data["text/plain"].startswith("<Slider: Points scattered")


def test_a_move_updates_the_picture_and_its_alt_text_in_place(outputs):
    assert outputs["move"] == []
    assert "true slope -2.00" in outputs["assigned"][1].data["text/html"]
    assert "true slope: <b>-2.0</b>" in outputs["assigned"][1].data["text/html"]
    assert "true slope -2.00" in outputs["live"][0].text
    assert "true slope 1.00" in outputs["last line"][1].data["text/html"]


def test_an_error_in_a_frame_takes_the_place_of_the_picture(outputs):
    assert "ZeroDivisionError" in outputs["fragile"][1].data["text/plain"]


def test_a_figure_is_sharp_small_and_opaque_and_its_alt_text_stays_text(outputs):
    (output,) = outputs["show"]
    assert output.data["text/html"].startswith('<img alt="A &quot;line&quot; &lt;b&gt;"')
    file = base64.b64decode(output.data["image/png"])
    picture = Image.open(io.BytesIO(file)).convert("RGBA")
    assert picture.width // 2 == output.metadata["image/png"]["width"]
    assert picture.getpixel((0, 0)) == (255, 255, 255, 255)
    assert len(file) < 30_000


@pytest.mark.parametrize("cell", ["fit last", "fit assigned", "fit saved", "fit described"])
def test_a_whole_figure_shows_once_with_alt_text(outputs, cell):
    (output,) = outputs[cell]
    assert ("Mine" if cell == "fit described" else "residuals below") in output.data["text/html"]
