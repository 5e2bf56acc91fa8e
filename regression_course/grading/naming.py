"""Who sent a file, as its name in a Canvas or Moodle download says.

Canvas (lib/content_zipper.rb) writes NAME_[LATE_]USER_ATTACHMENT_FILE. For group work NAME is the
group's, and USER is one member's. Moodle (mod/assign/classes/downloader.php) writes
NAME_NUMBER_assignsubmission_file, where NUMBER is a participant's or a group's.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

_NAME_LETTER = r"(?:[a-z0-9_]|[^\x00-\x7f])"  # Canvas lowers the case, and keeps combining marks
_CANVAS_END = r"_(?:(?P<attachment>\d+)_.+|(?:text|link)\.html)"
_CANVAS = re.compile(rf"(?P<name>{_NAME_LETTER}*?)_(?P<late>LATE_)?(?P<id>\d+){_CANVAS_END}")
_CANVAS_NUMBERED = re.compile(rf"(?P<name>{_NAME_LETTER}+?_\d+)_(?P<id>\d+)(?P<late>){_CANVAS_END}")
_CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon_[^\W_]+)(?P<id>){_CANVAS_END}")
_MOODLE = re.compile(r"(?P<prefix>(?P<name>.+?)(?:_(?P<id>\d+))?)_assignsubmission_")
_GROUP = re.compile(r"(?i)(.*[\W_]|project|lab)?(group|team)([\W_\d].*|.)?")
_HOMEWORK = re.compile(r"(?i)homework|hw|assignment|lesson|lab|week|exam|project|ps|problem_?set")


@dataclass(frozen=True)
class Sender:
    name: str
    canvas_id: str = ""
    moodle_id: str = ""
    late: bool = False
    anonymous: bool = False
    canvas_prefix: str = ""  # up to the attachment's number
    moodle_prefix: str = ""

    @property
    def sounds_like_group(self) -> bool:
        return bool(self.canvas_id or self.moodle_prefix) and bool(_GROUP.fullmatch(self.name))


def moodle_sender(part: str) -> Sender | None:
    if not (found := _MOODLE.match(part)):
        return None
    name, number = found["name"], found["id"] or ""
    if anonymous := name == "Participant":
        name = f"Participant {number}"
    return Sender(name, moodle_id=number, anonymous=anonymous, moodle_prefix=found["prefix"])


def canvas_senders(files: Iterable[str], known_ids: Collection[str]) -> dict[str, Sender]:
    """The senders of those files of one folder that Canvas has named.

    Students' own names, such as homework_1_20231234_A.ipynb, can have the same form.
    """
    senders = {file: sender for file in files if (sender := _canvas_sender(file, known_ids))}
    sharing = defaultdict(list)
    for sender in senders.values():
        sharing[sender.canvas_id].append(sender)

    def is_plausible(sender: Sender) -> bool:
        if sender.anonymous or sender.late:
            return True
        if _HOMEWORK.fullmatch(sender.name):
            return False
        # Several files, with one small number and then a long one: homework 1, and a student ID.
        is_long = len(sender.canvas_prefix.rpartition("_")[2]) >= 5
        is_homework = len(sender.canvas_id) <= 2 and is_long and sharing[sender.canvas_id][1:]
        return sender.canvas_id in known_ids or not is_homework

    return {file: sender for file, sender in senders.items() if is_plausible(sender)}


def _canvas_sender(file: str, known_ids: Collection[str]) -> Sender | None:
    found = _CANVAS_ANONYMOUS.fullmatch(file) or _CANVAS.fullmatch(file)
    if not found or "." not in file:
        return None
    # In group_1_4711_9001_x the name ends in a number. In name_4711_9001_02_x the file starts so.
    if found["id"] and (numbered := _CANVAS_NUMBERED.fullmatch(file)):
        is_member = numbered["id"] in known_ids and found["id"] not in known_ids
        if is_member or (_GROUP.fullmatch(found["name"]) and len(found["id"]) <= 3):
            found = numbered
    name = found["name"] or f"Canvas user {found['id']}"
    prefix = file[: found.end("attachment")] if found["attachment"] else ""
    return Sender(
        name, found["id"], late=bool(found["late"]), anonymous=not found["id"], canvas_prefix=prefix
    )
