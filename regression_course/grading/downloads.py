"""Put a student's versions in order, when one run is given several downloads."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from regression_course.gradebook import intake
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.work import HandIn
from regression_course.grading.collecting import Submission

_LATE = re.compile(r"(?i)(?<![a-z])late(?![a-z])")


def add_by_download(book: Gradebook, arrivals: Sequence[tuple[HandIn, Submission]]) -> list[int]:
    """Add them as if each download had had a run of its own. Returns each one's number."""
    downloads: dict[tuple, dict[tuple, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, (hand_in, submission) in enumerate(arrivals):
        downloads[hand_in.assignment, hand_in.sender][submission.download].append(index)

    rounds: dict[int, dict[int, HandIn]] = defaultdict(dict)
    for work, theirs in downloads.items():
        known = {one.content for one in book.hand_ins("assignment = ? AND sender = ?", *work)}
        by_recency: dict[tuple, list[int]] = defaultdict(list)
        for download, indices in theirs.items():
            by_recency[_recency(download, [arrivals[i][0] for i in indices], known)] += indices
        for turn, recency in enumerate(sorted(by_recency)):
            for index in by_recency[recency]:
                hand_in, submission = arrivals[index]
                if turn + 1 < len(by_recency):  # Moodle's worksheet tells only of the last version
                    hand_in = replace(hand_in, time=None, late=submission.sender.late)
                rounds[turn][index] = hand_in

    numbers: dict[int, int] = {}
    for hand_ins in rounds.values():
        numbers |= zip(hand_ins, intake.add_hand_ins(book, list(hand_ins.values())), strict=True)
    return [numbers[index] for index in range(len(arrivals))]


def _recency(
    download: Sequence[str], hand_ins: Sequence[HandIn], known: set[str]
) -> tuple[int, bool, bool]:
    """From the surest sign to the weakest. Downloads that tie have arrived together."""
    return (
        max(one.attachment for one in hand_ins),
        any(map(_LATE.search, download)),
        any(one.content not in known for one in hand_ins),
    )
