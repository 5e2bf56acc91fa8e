"""A solution notebook, made ready for grading."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.running.submitted import asked_for, read_cells


@dataclass(frozen=True)
class Assignment:
    """All that a worker needs, since it may be on another machine."""

    name: str
    solution: list[str]  # each cell's code
    marking: set[int]
    given: frozenset[str]  # the text of each cell of the student's copy
    files: Mapping[str, bytes]  # all that the solution may read
    handed_out: frozenset[str]  # those of them that students have
    libraries: list[str]
    statements: Mapping[str, str]  # for each exercise, the prose that sets it
    slips: lessons.Slips


def lesson_signs(solutions: Path) -> dict[str, set[str]]:
    """What `recognise_all` knows each lesson by."""
    signs = {}
    for path in lessons.solution_paths(solutions):
        try:
            cells = read_cells(path.read_bytes())
        except CourseError as error:
            raise CourseError(f"{path} cannot be used. {error}") from error
        texts = {cell.source.strip() for cell in cells} - {""}
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        signs[path.stem] = texts | asked_for(code)
    return signs


def prepare(path: Path, notebook: NotebookNode) -> Assignment:
    cells = notebook.cells
    student, files = lessons.student_copy(notebook), lessons.supporting_files(path.parent)
    return Assignment(
        name=path.stem,
        solution=[cell.source if cell.cell_type == "code" else "" for cell in cells],
        marking={index for index, cell in enumerate(cells) if lessons.is_marking(cell)},
        given=frozenset(cell.source.strip() for cell in student.cells),
        files=files,
        handed_out=frozenset(lessons.handed_out(notebook, files)),
        libraries=lessons.declared_libraries(lessons.code_of(notebook)),
        statements=_statements(student),
        slips=lessons.stored_slips(notebook),
    )


def _statements(student: NotebookNode) -> dict[str, str]:
    """The last Markdown cell above each exercise's first check."""
    statements: dict[str, str] = {}
    prose = ""
    for cell in student.cells:
        if cell.cell_type == "markdown":
            prose = cell.source.strip()
            continue
        for name in lessons.NAMED_EXERCISE.findall(cell.source):
            statements.setdefault(name, prose)
    return statements
