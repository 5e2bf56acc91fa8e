"""class.html: the first screen of `course mark` as one file, to read with nothing installed."""

from collections.abc import Mapping, Sequence

from regression_course.gradebook.reading import Reader
from regression_course.gradebook.scoring import Row, is_in_play
from regression_course.pages.attention import to_do
from regression_course.pages.progress import newest_first, progress
from regression_course.pages.templating import templates


def class_page(book: Reader, rows: Sequence[Row], feedback: Mapping[str, str]) -> str:
    """`feedback` has the path of each row's page, by the row's key."""
    term = {name: [r for r in rows if r.assignment == name] for name in [*book.assignments(), ""]}
    template = templates().get_template("class.html")
    return template.render(
        to_do=to_do(book, term),
        assignments=[(book.scheme(name), progress(name, term)) for name in newest_first(term)],
        feedback={(r.assignment, r.student.id): feedback.get(r.key) for r in rows if is_in_play(r)},
    )
