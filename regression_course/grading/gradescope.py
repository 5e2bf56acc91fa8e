"""One student's result, in the form of Gradescope's autograder specification."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

from regression_course.files import write_whole
from regression_course.gradebook.book import Gradebook
from regression_course.grading.exports import as_json, exercise_results

# An error's own words could quote the solution, so they go only to the log.
FAILURE = "Grading did not finish, so this is not your score. Please tell your lecturer."
_TOLD = "unreadable", "unknown lesson", "unknown ID", "cell errors", "answer not run", "blocked"


def write_failure(path: Path) -> None:
    """Written first, so that it is there however the run ends."""
    _write(path, 0, FAILURE, [])


def write_results(path: Path, book: Gradebook, hand_ins: Collection[int]) -> None:
    """They can hand in again at once, so a repeat is theirs to settle."""
    rows = book.all_rows(replaced=True)
    given = [(row, row.hand_in) for row in rows if row.hand_in and row.hand_in.id in hand_ins]
    copies = Counter(row.assignment for row, _ in given if row.is_graded)
    score, remarks, tests = 0.0, [], []
    for row, hand_in in given:
        if copies[row.assignment] > 1:
            remarks.append(f"{hand_in.file}: hand in only one copy of {row.assignment}.")
            continue
        score += row.score
        remarks += [f"{hand_in.file}: {row.flags[flag]}" for flag in _TOLD if flag in row.flags]
        # Gradescope hides the total too, while any test is hidden.
        secret = {one.name for one in row.scheme.assignment.exercises if one.is_secret}
        tests += [
            {
                "name": f"{row.assignment}: {exercise['name']}",
                "score": round(exercise["points"], 2),
                "max_score": exercise["max_points"],
                "status": "passed" if exercise["status"] == "right" else "failed",
                "output": exercise["message"],
                "visibility": "after_published" if exercise["name"] in secret else "visible",
            }
            for exercise in exercise_results(row)
        ]
    _write(path, score, "\n".join(remarks) if given else "No notebook was handed in.", tests)


def _write(path: Path, score: float, output: str, tests: list[dict]) -> None:
    # The default formats would read students' text as HTML.
    formats = {"output_format": "text", "test_output_format": "text"}
    write_whole(path, as_json({"score": score, "output": output, **formats, "tests": tests}))
