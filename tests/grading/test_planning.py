"""Leaving lesson cells out must never change what the student's cells compute."""

import contextlib

from hypothesis import given, settings
from hypothesis import strategies as st

from regression_course.running.launching import Spawner
from regression_course.running.messages import Limits
from regression_course.running.planning import cells_to_run
from regression_course.running.runner import run_notebook
from regression_course.running.session import Workplace

STATEMENTS = [
    "{0} = [1]",
    "{0} = {1}",
    "{0} = [*{1}, 2]",
    "{0}.append(3)",
    "{0} += [4]",
    "del {0}",
    "def f():\n    {0}.append(5)",
    "def f():\n    global {0}\n    {0} = [6]",
    "def g():\n    f()",
    "f()",
    "g()",
    "{0} = eval('{1}')",
    "{0} = [7]\n{1}.append({0})",
    "{1}.append(8)\n{0} = [*{1}]",
    "{0} = [9]\nf()",
]
names = st.sampled_from("abc")
cells = st.builds(str.format, st.sampled_from(STATEMENTS), names, names)


def result_of(sources):
    namespace = {}
    for source in sources:
        with contextlib.suppress(NameError):
            exec(source, namespace)
    return namespace.get("result")


@settings(max_examples=500)
@given(st.lists(cells, max_size=8), st.lists(cells, max_size=3))
def test_the_cells_chosen_give_the_same_result_as_all(above, below):
    notebook = ["", "a = []", "b = []", *above, "result = repr(a)", *below]
    chosen = cells_to_run(notebook, {notebook.index("result = repr(a)")})
    assert result_of([notebook[index] for index in chosen]) == result_of(notebook)


def test_cells_that_no_answer_needs_are_left_out():
    lesson = ["import numpy as np", "x = np.ones(3)", "print(x)", "def twice(x): return 2 * x"]
    answer = "%matplotlib inline\ndef mean(x): return np.mean(twice(x))"
    assert cells_to_run([*lesson, "twice(x)", answer], {5}) == [0, 3, 5]


def test_other_figures_and_later_cells_are_left_out():
    figure = "fig, ax = plt.subplots()\nax.plot({})"
    lesson = ["import matplotlib.pyplot as plt", "x = [1]", figure.format(0), figure.format("x")]
    assert cells_to_run([*lesson, "print(x)"], {3}) == [0, 1, 3]


def test_a_file_that_a_lesson_cell_writes_is_there_for_the_student():
    lesson = ["1", "with open('a.txt', 'w') as file: file.write('hello')"]
    with Spawner() as launcher:
        notebook = [*lesson, "print(open('a.txt').read())"]
        run = run_notebook(Workplace(launcher, Limits()), notebook, [], given=lesson)
    assert run.outputs[2].printed == "hello\n"
