"""Join two entries of the class list that turn out to be one person."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.intake import save_student


def same_students(book: Gradebook, same: Mapping[int, int]) -> None:
    """Give all the work and marks of each key of `same` to the student who is its value."""
    with book.storage.transaction():
        students, names = dict(book.students()), ["", *book.assignments()]
        touched: dict[str, set[int]] = defaultdict(set)
        for stranger, student in same.items():
            if stranger == student:
                continue
            for name in names:
                if _move(book, name, stranger, student) and name:
                    touched[name].update(book.members(name, student))
            book.storage.run("UPDATE changes SET student = ? WHERE student = ?", student, stranger)
            book.storage.run("DELETE FROM students WHERE id = ?", stranger)
            old, new = students[stranger], students[student]
            aliases = (*new.aliases, old.name, *old.aliases)
            new = replace(new, canvas_id=new.canvas_id or old.canvas_id, aliases=aliases)
            students[student] = save_student(book, new)
        for name, theirs in touched.items():
            book.settle(name, theirs, "Work that came under another name was matched.")


def _move(book: Gradebook, assignment: str, stranger: int, student: int) -> bool:
    """Where both have an entry for the same thing, the student's own stays."""
    moved = 0
    for table, column in _MENTIONS:
        where = f"WHERE assignment = ? AND {column} = ?"
        move = f"UPDATE OR IGNORE {table} SET {column} = ? {where}"
        moved += book.storage.run(move, student, assignment, stranger).rowcount
        book.storage.run(f"DELETE FROM {table} {where}", assignment, stranger)
    return bool(moved)


_MENTIONS = (
    ("hand_ins", "sender"),
    ("entries", "student"),
    ("places", "student"),
    ("scores", "student"),
)
