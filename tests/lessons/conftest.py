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


class Numbers:
    @staticmethod
    def values_in(text):
        return [float(number.replace(",", "")) for number in NUMBER.findall(text)]

    @staticmethod
    def not_among(prose, known):
        """The numbers that do not round from a known one, but for years and counts up to 100."""
        candidates, strangers = known + [100 * share for share in known if share <= 1], set()
        for text in NUMBER.findall(NOT_RESULTS.sub(" ", prose).replace("{,}", ",")):
            (value,) = Numbers.values_in(text)
            if "." not in text and (value <= 100 or re.fullmatch(r"(1[6-9]|20)\d\d", text)):
                continue
            half_digit = 0.50001 * 10.0 ** -len(text.partition(".")[2])
            if not any(abs(value - candidate) <= half_digit for candidate in candidates):
                strangers.add(text)
        return strangers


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
                above += Numbers.values_in(f"{cell.source}\n{printed_by(cell)}")
            else:
                unprinted |= Numbers.not_among(cell.source.split("## Further reading")[0], above)
        return unprinted


@pytest.fixture(scope="module")
def lesson(request):
    return StoredLesson(SOLUTIONS / f"{request.path.stem.removeprefix('test_')}.ipynb")


@pytest.fixture
def numbers():
    return Numbers
