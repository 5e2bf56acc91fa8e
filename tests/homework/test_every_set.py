"""What holds for every problem set. nbval runs each one too, and its blank copy."""

import gzip
import json
import re
from collections import Counter
from pathlib import Path

import pytest

from helpers.exercises.keys import read_keys
from helpers.exercises.variants import pool_file
from helpers.exercises.verdicts import judge
from helpers.locations import NOTEBOOKS
from regression_course import building, lessons
from regression_course.kernel import unattended
from regression_course.releasing.own_variants import with_pools
from regression_course.written import written_questions

SETS = lessons.set_paths(Path(__file__).parents[2] / "solutions")
VARIANTS = 20  # benchmarks/variants.py proves the same on 200


@pytest.fixture(scope="module")
def run():
    with unattended() as run:
        yield run


@pytest.fixture(scope="module", params=SETS, ids=lambda path: path.stem)
def built(request, run):
    return building.run_solution(request.param, run=run)


@pytest.fixture(scope="module")
def proof(built, run):
    return building.prove_problems(built, run, VARIANTS)


def test_the_student_copy_has_not_drifted(built):
    assert list(building.drift(built, NOTEBOOKS)) == []


def test_it_is_well_posed(proof):
    assert len(proof.discarded) <= 1, proof.discarded


def test_no_cheat_earns_half(proof):
    assert len(proof.cheats) == 3
    assert max(proof.cheats.values()) < 0.5, proof.cheats


def test_the_handout_holds_only_tasks_and_data(built, proof):
    files = with_pools(built, proof.pools).student_files
    pools = json.loads(gzip.decompress(files[pool_file(built.path.stem)]))["problems"]
    assert {len(pool) for pool in pools.values()} == {VARIANTS}
    assert {tuple(variant) for pool in pools.values() for variant in pool} == {("task", "data")}
    assert not re.search(rb"SOLUTION|MARKING|Rubric:", files[built.path.name])
    assert proof.handout_bytes < 2e6


def test_every_answer_with_points_is_personal_and_has_an_independent_check(built):
    for key in built.keys:
        assert key.problem or not key.points, key.name
        trials = built.trials[key.name]["alternatives"]
        assert trials or key.kind == "figure", key.name
        assert all(judge(key, trial).status == "right" for trial in trials), key.name


def test_it_has_a_figure_a_conclusion_rubrics_and_named_mistakes(built):
    questions = written_questions(built.solution)
    assert all(question.rubric and question.model for question in questions)
    automatic, by_hand = (sum(q.points for q in kind) for kind in (built.keys, questions))
    assert 0.65 <= automatic / (automatic + by_hand) <= 0.9
    if built.path.stem != "exam":
        assert {question.is_figure for question in questions} == {True, False}
        assert any(key.kind == "figure" for key in built.keys)
        assert sum(len(key.hints) for key in built.keys) >= 4


def test_it_allows_the_usual_libraries_and_its_figures_have_alt_text(built):
    assert lessons.libraries_of([built.path]) == ["scikit-learn", "statsmodels"]
    for cell in built.solution.cells:
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                assert re.search(r'<img alt="[^"]', output.data["text/html"])


def test_no_two_notebooks_share_an_exercises_name():
    """A student's folder holds the checks of them all."""
    names = Counter(key.name for file in NOTEBOOKS.glob("checks/*.json") for key in read_keys(file))
    assert [name for name, count in names.items() if count > 1] == []
