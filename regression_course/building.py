"""Turn a solution notebook into the student's copy and its practice checks."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nbformat import NotebookNode

from helpers.exercises.comparison import agreement
from helpers.exercises.keys import Key, keys_as_text, read_keys
from helpers.exercises.personal import DATA_FOLDER, SAMPLE_FILE, SAMPLE_ID
from helpers.exercises.plain import Plain
from helpers.exercises.stored import CHECKS_FOLDER, belong_together, stated_versions
from helpers.exercises.variants import sample_file, variants_as_bytes
from helpers.exercises.verdicts import judge
from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.files import write_files
from regression_course.kernel import Run, run_in_kernel, unattended
from regression_course.mutation.reviewing import hints_from_mutants
from regression_course.variants.proving import Proof, prove_variants
from regression_course.written import faults_in_questions


@dataclass(frozen=True)
class BuiltLesson:
    path: Path  # of the solution
    solution: NotebookNode  # with fresh outputs
    student: NotebookNode
    keys: list[Key]
    trials: dict[str, Plain]  # how the answer, its alternatives and its mistakes fared
    data: dict[str, bytes]  # by path from the notebook
    tables: dict[str, dict[str, str]]  # personal CSV files, by student and then by name
    proof: Proof | None = None  # that its variants are well posed

    @property
    def is_problem_set(self) -> bool:
        return any(key.problem for key in self.keys)

    @property
    def practice_keys(self) -> list[Key]:
        return [key.without_answers() if key.is_secret else key for key in self.keys]

    @property
    def checks_file(self) -> str:
        return f"{CHECKS_FOLDER}/{self.path.stem}.json"

    @property
    def student_files(self) -> dict[str, bytes]:
        return {
            self.path.name: lessons.notebook_bytes(self.student),
            self.checks_file: keys_as_text(self.practice_keys).encode(),
            **self.data,
        }


def run_solution(
    path: Path, secret: str = "", ids: Sequence[str] = (), run: Run = run_in_kernel
) -> BuiltLesson:
    """Run a solution, and refuse it unless every exercise in it marks fairly."""
    source = lessons.read_notebook(path)
    try:
        student = lessons.with_colab_cell(lessons.student_copy(source))
    except CourseError as error:
        raise CourseError(f"{path}: {error}") from error
    data = lessons.supporting_files(path.parent)
    everyone = [SAMPLE_ID, *ids]
    solution, report = run(source, str(path), data, "report_on_solution", secret, everyone)

    keys = lessons.with_slips(map(Key.from_json, report["keys"]), lessons.stored_slips(source))
    stated, checked = {key.name for key in keys}, set(lessons.exercise_names(student))
    faults = [*report["faults"], *faults_in_questions(source)]
    faults += [f"{name}: no marking cell states it." for name in sorted(checked - stated)]
    faults += [f'{name}: add a cell check("{name}", {name}).' for name in sorted(stated - checked)]
    faults += [fault for name in sorted(stated & checked) for fault in _misplaced(source, name)]
    code, is_personal = lessons.code_of(student), report["tables"][SAMPLE_ID] or report["sample"]
    if is_personal and lessons.student_id(code) != SAMPLE_ID:
        faults.append(f'personal data needs a line student_id = "{SAMPLE_ID}".')
    if report["sample"] and lessons.problem_set(code) != path.stem:
        faults.append(f'a problem needs the line mine = Variant("{path.stem}", student_id).')
    faults += [
        f'{name}: add a cell that calls mine.problem("{name}").'
        for name in report["sample"]
        if not re.search(rf"""\.problem\(\s*["']{re.escape(name)}["']""", code)
    ]
    if faults:
        raise CourseError("\n  ".join([f"{path} is not ready:", *faults]))

    for name, text in report["tables"].pop(SAMPLE_ID).items():
        data[f"{DATA_FOLDER}/{name}{SAMPLE_FILE}"] = text.encode()
    student.metadata["course"]["exercises"] = {key.name: key.version for key in keys}
    named = lessons.handed_out(source, data)
    if report["sample"]:
        named[sample_file(path.stem)] = variants_as_bytes(report["sample"])
    student.metadata["course"]["files"] = sorted(named)
    return BuiltLesson(path, solution, student, keys, report["trials"], named, report["tables"])


def _misplaced(notebook: NotebookNode, name: str) -> list[str]:
    """An exercise's cells are found by its name in their text, and its marking cell is first."""
    code = (cell for cell in notebook.cells if cell.cell_type == "code")
    naming = [cell for cell in code if name in lessons.NAMED_EXERCISE.findall(cell.source)]
    if not any(map(lessons.is_marking, naming)):
        return [f'{name}: write out its name, as Exercise("{name}", ...), not in a variable.']
    if not lessons.is_marking(naming[0]):
        return [f"{name}: its marking cell must come above its check."]
    return []


def prove_problems(lesson: BuiltLesson, run: Run, variants: int) -> Proof:
    """Refuse a set whose worked solution is wrong for the sample, or that is not well posed."""
    verdicts = [judge(key, lesson.trials[key.name]["solution"]) for key in lesson.keys]
    if wrong := [str(verdict) for verdict in verdicts if verdict.status != "right"]:
        raise CourseError("\n".join([f"{lesson.path}: the worked solution fails.", *wrong]))
    others = (
        (key, trial) for key in lesson.keys for trial in lesson.trials[key.name]["alternatives"]
    )
    if wrong := [str(v) for pair in others if (v := judge(*pair)).status != "right"]:
        raise CourseError("\n".join([f"{lesson.path}: an also_right fails on the sample.", *wrong]))
    return prove_variants(lesson.path, run, variants)


def prove_blank(lesson: BuiltLesson, run: Run = run_in_kernel) -> None:
    """Refuse a student copy that does not run with nothing filled in, or that holds an answer."""
    title = f"The student copy of {lesson.path}, which must run with nothing filled in"
    questions = [key.question for key in lesson.keys]
    _, attempts = run(lesson.student, title, lesson.student_files, "report_on_blank", questions)
    for key, attempt in zip(lesson.keys, attempts, strict=True):
        if "results" in attempt or "forbidden" in attempt:
            raise CourseError(
                f"{lesson.path}: the student copy would hold an answer to {key.name}. "
                "Put it between ### BEGIN SOLUTION and ### END SOLUTION."
            )


def refuse_shared_names(solutions: Path) -> None:
    owners: dict[str, Path] = {}
    for path in lessons.solution_paths(solutions):
        notebook = lessons.read_notebook(path)
        is_set = lessons.problem_set(lessons.code_of(notebook))  # it is known by its own name
        for name in [] if is_set else lessons.exercise_names(notebook):
            if owners.setdefault(name, path) != path:
                raise CourseError(
                    f"{owners[name].name} and {path.name} both have an exercise called {name}. "
                    "Rename one: a submission's lesson is known by these names."
                )


def refuse_edited_copy(path: Path) -> None:
    if path.exists() and lessons.is_edited(lessons.read_notebook(path)):
        raise CourseError(
            f"{path} has been edited since it was built, and building would overwrite that work. "
            "Move it somewhere else, or delete it, and build again."
        )


def build(path: Path, out: Path, variants: int = 50) -> BuiltLesson:
    """Store fresh outputs in the solution, and write the student's files into `out`."""
    refuse_edited_copy(out / path.name)
    before = path.read_bytes()
    lesson = run_solution(path)
    prove_blank(lesson)
    if lesson.is_problem_set:
        with unattended() as run:
            lesson = replace(lesson, proof=prove_problems(lesson, run, variants))
    if any(key.is_function for key in lesson.keys):
        slips = hints_from_mutants(path)
        lessons.store_slips(lesson.solution, slips)
        lesson = replace(lesson, keys=lessons.with_slips(lesson.keys, slips))
    refuse_edited_copy(out / path.name)
    if path.read_bytes() != before:
        raise CourseError(f"{path} was saved while it was being built. Build it again.")
    lessons.write_notebook(path, lesson.solution)
    keep_sample_data(lesson)
    write_files(out, lesson.student_files)
    return lesson


def keep_sample_data(lesson: BuiltLesson) -> None:
    """Grading gives a submission the sample that is beside the solutions."""
    endings = SAMPLE_FILE, sample_file(lesson.path.stem)
    samples = {name: content for name, content in lesson.data.items() if name.endswith(endings)}
    write_files(lesson.path.parent, samples)


def drift(lesson: BuiltLesson, out: Path) -> Iterator[str]:
    """The student's files in `out` that building would change by more than rounding."""
    for name, content in lesson.student_files.items():
        file = out / name
        if not file.exists():
            same = False
        elif name == lesson.path.name:
            stored = lessons.read_notebook(file)
            same = lessons.fingerprint(stored) == lessons.fingerprint(lesson.student)
        elif name == lesson.checks_file:
            keys, versions = read_keys(file), stated_versions(out / lesson.path.name)
            same = _same_keys(keys, lesson.practice_keys) and belong_together(keys, versions)
        else:
            same = file.read_bytes() == content
        if not same:
            yield str(file)


def _same_keys(stored: list[Key], fresh: list[Key]) -> bool:
    """Inputs must agree closely; results, as closely as their own exercise asks."""
    if len(stored) != len(fresh):
        return False
    for old, new in zip(stored, fresh, strict=True):
        if not _alike(_without_results(old), _without_results(new)):
            return False
        for was, now in zip(_results(old), _results(new), strict=True):
            if not agreement(new, was, now).all():
                return False
    return True


def _results(key: Key) -> list[list[Plain]]:
    """What the answer gives in each case, and then what each mistake gives."""
    by_case = [[case.expected, *case.mistaken] for case in key.cases]
    return [list(map(_unless_raised, results)) for results in zip(*by_case, strict=True)]


def _unless_raised(result: Plain) -> Plain:
    """An error's words change with the version of a library."""
    return None if isinstance(result, dict) and "raises" in result else result


def _without_results(key: Key) -> Plain:
    return {**key.to_json(), "cases": [case.inputs for case in key.cases], "tolerances": []}


def _alike(a: Plain, b: Plain) -> bool:
    if isinstance(a, dict) and isinstance(b, dict):
        return _alike(list(a.items()), list(b.items()))
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_alike, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-7) or (math.isnan(a) and math.isnan(b))
    return bool(a == b)
