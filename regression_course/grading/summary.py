"""End a run: write the reports, and say what it changed."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from regression_course.gradebook import older_handouts
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.reading import Change
from regression_course.gradebook.scoring import points_text
from regression_course.grading.reports import write_reports

_MOST_NAMED = 10


def finish_run(book: Gradebook, notes: Sequence[str], console: Console) -> None:
    with book.storage.transaction():
        for name in book.assignments():
            book.settle(name, None, "The roster or the hand-ins changed.", seen=False)
        book.storage.set_setting("notes", notes)
    rows = book.all_rows()
    flags = Counter(flag for row in rows for flag in row.flags)
    lines = [f"  {flag}: {count}" for flag, count in flags.most_common()]
    if held := {(r.assignment, r.student.id) for r in rows if r.standing == "undecided"}:
        lines.append(f"Left out of the uploads until you choose a version: {len(held)}.")
    older = (row for row in rows if older_handouts.STATUS in row.flags)
    losing = Counter(r.assignment for r in older if not r.scheme.policy.scale_older_handouts)
    for name, count in losing.items():
        loss = f"{name}: notebooks that lose points for exercises which they lack: {count}."
        lines.append(f"{loss} {older_handouts.REMEDY}")
    if not all(row.is_confined for row in rows):
        lines.append("Some submissions ran without the sandbox.")
    changes = book.changes(after=book.storage.setting("last change told", int) or 0)
    # What a killed run changed is told now. What was marked in the browser needs no telling.
    ours = [one for one in changes if one.id > book.last_change_at_opening or not one.seen]
    lines += [*_described(ours), *book.notes()]
    try:
        lines += write_reports(book)
        lines.append(
            f"The results are in {book.folder}. To see and mark them: course mark {book.folder}"
        )
    finally:
        for line in lines:
            console.print(Text("".join(filter(str.isprintable, line))), soft_wrap=True)
    if changes:
        book.storage.set_setting("last change told", changes[-1].id)


def _described(changes: Sequence[Change]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for change in changes:
        by_reason[change.assignment, change.reason].append(change)
    if not changes:
        yield "No grade changed."
    for (assignment, reason), theirs in by_reason.items():
        if os.environ.get("CI"):  # its log may have more readers than the grades should
            yield f"{assignment}: changed grades: {len(theirs)}. See changes.csv."
            continue
        if all(one.seen and one.old is None for one in theirs):  # the class's first grades
            yield f"{assignment}: new grades: {len(theirs)}."
            continue
        yield f"{assignment}: {reason} Changed grades: {len(theirs)}."
        for change in theirs[:_MOST_NAMED]:
            old, new = ("none" if s is None else points_text(s) for s in (change.old, change.new))
            yield f"  {change.student.label}: {old} to {new}"
        if theirs[_MOST_NAMED:]:
            yield "  The others are in changes.csv."
