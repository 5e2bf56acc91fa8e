"""Turn a solution notebook into the student's copy and its practice checks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from helpers.exercises.comparison import agreement
from helpers.exercises.keys import Key, keys_as_text, read_keys
from helpers.exercises.personal import DATA_FOLDER, SAMPLE_FILE, SAMPLE_ID
from helpers.exercises.plain import Plain
from helpers.exercises.stored import CHECKS_FOLDER, belong_together, stated_versions
from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.files import write_files
from regression_course.kernel import run_in_kernel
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

    @property
    def checks_file(self) -> str:
        return f"{CHECKS_FOLDER}/{self.path.stem}.json"

    @property
    def student_files(self) -> dict[str, bytes]:
        return {
            self.path.name: lessons.notebook_bytes(self.student),
            self.checks_file: keys_as_text(self.keys).encode(),
            **self.data,
        }


def run_solution(path: Path, secret: str = "", ids: Sequence[str] = ()) -> BuiltLesson:
    """Run a solution, and refuse it unless every exercise in it marks fairly."""
    source = lessons.read_notebook(path)
    try:
        student = lessons.with_colab_cell(lessons.student_copy(source))
    except CourseError as error:
        raise CourseError(f"{path}: {error}") from error
    data = lessons.supporting_files(path.parent)
    everyone = [SAMPLE_ID, *ids]
    solution, report = run_in_kernel(
        source, str(path), data, "report_on_solution", secret, everyone
    )

    keys = [Key.from_json(key) for key in report["keys"]]
    stated, checked = {key.name for key in keys}, set(lessons.exercise_names(student))
    faults = [*report["faults"], *faults_in_questions(source)]
    faults += [f"{name}: no marking cell states it." for name in sorted(checked - stated)]
    faults += [f'{name}: add a cell check("{name}", {name}).' for name in sorted(stated - checked)]
    faults += [
        f"{name}: its marking cell must come above its check."
        for name in sorted(stated & checked)
        if not lessons.is_marking(_first_cell(source, name))
    ]
    if report["tables"][SAMPLE_ID] and lessons.student_id(lessons.code_of(student)) != SAMPLE_ID:
        faults.append(f'personal data needs a line student_id = "{SAMPLE_ID}".')
    if faults:
        raise CourseError("\n  ".join([f"{path} is not ready:", *faults]))

    for name, text in report["tables"].pop(SAMPLE_ID).items():
        data[f"{DATA_FOLDER}/{name}{SAMPLE_FILE}"] = text.encode()
    student.metadata["course"]["exercises"] = {key.name: key.version for key in keys}
    named = lessons.named_in(student, data)
    student.metadata["course"]["files"] = sorted(named)
    return BuiltLesson(path, solution, student, keys, report["trials"], named, report["tables"])


def _first_cell(notebook: NotebookNode, exercise: str) -> NotebookNode:
    code = (cell for cell in notebook.cells if cell.cell_type == "code")
    return next(cell for cell in code if exercise in lessons.NAMED_EXERCISE.findall(cell.source))


def prove_blank(lesson: BuiltLesson) -> None:
    """Refuse a student copy that does not run with nothing filled in, or that holds an answer."""
    title = f"The student copy of {lesson.path}, which must run with nothing filled in"
    questions = [key.question for key in lesson.keys]
    _, attempts = run_in_kernel(
        lesson.student, title, lesson.student_files, "report_on_blank", questions
    )
    for key, attempt in zip(lesson.keys, attempts, strict=True):
        if "results" in attempt or "forbidden" in attempt:
            raise CourseError(
                f"{lesson.path}: the student copy would hold an answer to {key.name}. "
                "Put it between ### BEGIN SOLUTION and ### END SOLUTION."
            )


def refuse_shared_names(solutions: Path) -> None:
    owners: dict[str, Path] = {}
    for path in lessons.solution_paths(solutions):
        for name in lessons.exercise_names(lessons.read_notebook(path)):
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


def build(path: Path, out: Path) -> BuiltLesson:
    """Store fresh outputs in the solution, and write the student's files into `out`."""
    refuse_edited_copy(out / path.name)
    before = path.read_bytes()
    lesson = run_solution(path)
    prove_blank(lesson)
    refuse_edited_copy(out / path.name)
    if path.read_bytes() != before:
        raise CourseError(f"{path} was saved while it was being built. Build it again.")
    lessons.write_notebook(path, lesson.solution)
    keep_sample_data(lesson)
    write_files(out, lesson.student_files)
    return lesson


def keep_sample_data(lesson: BuiltLesson) -> None:
    """Grading gives a submission the sample that is beside the solutions."""
    samples = {name: content for name, content in lesson.data.items() if name.endswith(SAMPLE_FILE)}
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
            same = _same_keys(keys, lesson.keys) and belong_together(keys, versions)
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
    return [list(results) for results in zip(*by_case, strict=True)]


def _without_results(key: Key) -> Plain:
    return {**key.to_json(), "cases": [case.inputs for case in key.cases]}


def _alike(a: Plain, b: Plain) -> bool:
    if isinstance(a, dict) and isinstance(b, dict):
        return _alike(list(a.items()), list(b.items()))
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_alike, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-7) or (math.isnan(a) and math.isnan(b))
    return bool(a == b)
