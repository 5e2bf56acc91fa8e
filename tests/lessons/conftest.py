import re
from pathlib import Path

import pytest

from regression_course.lessons import is_marking, read_notebook

SOLUTIONS = Path(__file__).parents[2] / "solutions"
NUMBER = re.compile(r"(?<![\w.])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]?\d+)?")
NOT_RESULTS = re.compile(r"<details>.*?</details>|\]\(.*?\)|`[^`]*`|\\[a-zA-Z]+", re.DOTALL)


def printed_by(cell):
    outputs = cell.get("outputs", [])
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


def values_in(text):
    return [float(number.replace(",", "")) for number in NUMBER.findall(text)]


class StoredLesson:
    """A solution notebook as stored. nbval holds its outputs to the code."""

    def __init__(self, path):
        self.cells = [cell for cell in read_notebook(path).cells if not is_marking(cell)]
        self.printed = "\n".join(map(printed_by, self.cells))

    def prints(self, *texts):
        assert [text for text in texts if text not in self.printed] == []

    def unprinted_numbers(self):
        """Numbers in the prose that do not round from one in an output or in code above them.

        Years, whole numbers up to 100, folded text and the further reading are left out.
        """
        above, unprinted = [], set()
        for cell in self.cells:
            if cell.cell_type == "code":
                above += values_in(f"{cell.source}\n{printed_by(cell)}")
                continue
            prose = NOT_RESULTS.sub(" ", cell.source.split("## Further reading")[0])
            for text in NUMBER.findall(prose.replace("{,}", ",")):
                (value,) = values_in(text)
                if "." not in text and (value <= 100 or re.fullmatch(r"(1[6-9]|20)\d\d", text)):
                    continue
                half_digit = 0.50001 * 10.0 ** -len(text.partition(".")[2])
                candidates = above + [100 * share for share in above if share <= 1]
                if not any(abs(value - known) <= half_digit for known in candidates):
                    unprinted.add(text)
        return unprinted


@pytest.fixture(scope="module")
def lesson(request):
    return StoredLesson(SOLUTIONS / f"{request.path.stem.removeprefix('test_')}.ipynb")
