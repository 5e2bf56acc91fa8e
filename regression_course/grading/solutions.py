"""A solution notebook, with all that grading and marking need from it."""

from dataclasses import dataclass
from pathlib import Path

from helpers.exercises.keys import Key
from regression_course import lessons
from regression_course.gradebook import work
from regression_course.grading.assignments import Assignment, prepare
from regression_course.variants.choosing import Personal
from regression_course.written import WrittenQuestion, written_questions


@dataclass(frozen=True)
class Solution:
    assignment: Assignment
    questions: list[WrittenQuestion]
    personal: Personal

    def for_gradebook(self, keys: list[Key]) -> work.Assignment:
        exercises = [
            work.Exercise(key.name, key.points, key.all_hints, key.has_no_tick) for key in keys
        ]
        questions = [
            work.Question(
                *(q.name, q.points, q.text, q.model, q.is_figure),
                *(list(q.rubric), q.attachments, q.problem),
            )
            for q in self.questions
        ]
        given = sorted(self.assignment.given)
        cells = enumerate(self.assignment.solution)
        worked = [code for index, code in cells if code and index not in self.assignment.marking]
        return work.Assignment(self.assignment.name, exercises, questions, given, worked)


def read_solution(path: Path) -> Solution:
    notebook = lessons.read_notebook(path)
    return Solution(prepare(path, notebook), written_questions(notebook), Personal(path))
