"""Find the one student whom a name or a number means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from regression_course.gradebook.work import Student, without_accents

Clue = tuple[str, str]


class Directory:
    """Students, indexed by all that they could be known by."""

    def __init__(self, students: Iterable[Student] = (), *, exact: bool = False) -> None:
        """With `exact`, only the same number or the same spelling will do."""
        self._exact = exact
        self._known: dict[Clue, dict[int, Student]] = defaultdict(dict)
        for student in students:
            self.add(student)

    def add(self, student: Student) -> None:
        for clue in self._clues(student):
            self._known[clue][student.id] = student

    def find(self, wanted: Student) -> Student | None:
        """A clue that fits two students counts for neither."""
        is_file_name = not (self._exact or wanted.anonymous or wanted.canvas_id)
        numbers = re.findall(r"[^\W_]*\d{4}[^\W_]*", wanted.name) if is_file_name else []
        for clue in [*self._clues(wanted), *(("exact", plain_id(number)) for number in numbers)]:
            known = self._known.get(clue, {}).values()
            # Canvas's own number outranks an ID that has been corrected.
            fitting = (one for one in known if clue[0] == "canvas" or not _differ(wanted, one))
            if len(first_two := list(islice(fitting, 2))) == 1:
                return first_two[0]
        return None

    def _clues(self, student: Student) -> list[Clue]:
        """From the surest to the weakest."""
        names = student.name, *student.aliases
        clues = [("canvas", student.canvas_id)]
        if self._exact:
            clues += [("exact", name) for name in names]
        else:
            texts = student.student_id, student.email, *names, student.email.split("@")[0]
            clues += [("exact", plain_id(text)) for text in texts]
            words = name_words(student.name)
            clues += [("joined", joined) for joined in _joined(words)]
            clues.append(("any order", " ".join(sorted(words))))
        return [clue for clue in clues if clue[1]]


def _differ(one: Student, other: Student) -> bool:
    pairs = [(one.canvas_id, other.canvas_id), (one.student_id, other.student_id)]
    if "@" in one.email and "@" in other.email and not (one.student_id and other.student_id):
        pairs.append((one.email, other.email))
    return any(a and b and plain_id(a) != plain_id(b) for a, b in pairs)


def plain_id(text: str) -> str:
    """A spreadsheet turns 007 into 7."""
    return text.lstrip("0") or text if text.isdecimal() else text.casefold()


def name_words(name: str) -> list[str]:
    """The vowel signs of Hindi or Thai are part of a word, though they are not letters."""
    plain = re.sub("['’]", "", without_accents(name))
    runs = groupby(plain, lambda letter: unicodedata.category(letter)[0] in "LMN")
    return ["".join(letters) for is_word, letters in runs if is_word]


def _joined(words: list[str]) -> Iterator[str]:
    """Canvas joins the words with the surname first, and a surname may have several."""
    for start in range(min(len(words), 8)):
        yield "".join(words[start:] + words[:start])


def names_agree(one: str, other: str) -> bool:
    """Loosely, since a service may add a middle name, a user name or a group."""
    a, b = name_words(one), name_words(other)
    if set(a) <= set(b) or set(b) <= set(a):
        return True
    return any(all(word in "".join(y) for word in x) for x, y in ((a, b), (b, a)))


def group_key(name: str) -> str:
    return "".join(name_words(name))
