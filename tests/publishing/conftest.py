import nbformat
import pytest

from regression_course import building, lessons

CELLS = [
    "# Springs",
    ["import matplotlib.pyplot as plt\n\nfrom helpers import check, explore, plots"],
    ["plt.plot([0, 1], [2, 5])\nplots.show('A rising line.')\nprint('stretch 3.25 cm')"],
    ["plt.plot([0, 1], [5, 2], 'o')\nplots.show('A falling line.')"],
    ["explore.noisy_line()"],
    ["explore.points_seen()"],
    "### Exercise 1: twice (2 points)",
    ["### BEGIN SOLUTION\ntwice = 6.5\nprint('the answer is', twice)\n### END SOLUTION"],
    ["### MARKING\nfrom helpers.exercises import Exercise\nExercise('twice', twice, points=2)"],
    ["check('twice', twice)"],
]


@pytest.fixture(scope="session")
def small_lesson(tmp_path_factory):
    """Writes a solution, with stored outputs and the given cells of slides, into a folder."""
    cells = [
        nbformat.v4.new_markdown_cell(c) if isinstance(c, str) else nbformat.v4.new_code_cell(*c)
        for c in CELLS
    ]
    draft = tmp_path_factory.mktemp("draft") / "springs.ipynb"
    lessons.write_notebook(draft, nbformat.v4.new_notebook(cells=cells))
    lessons.write_notebook(draft, building.run_solution(draft).solution)

    def write(folder, *slides):
        solution = lessons.read_notebook(draft)
        solution.cells += map(nbformat.v4.new_markdown_cell, slides)
        path = folder / "solutions/springs.ipynb"
        lessons.write_notebook(path, solution)
        return path

    return write
