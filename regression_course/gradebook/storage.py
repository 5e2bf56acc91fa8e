"""The SQLite file. Every change is one transaction, so a crash leaves all of it or none."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from regression_course.errors import CourseError
from regression_course.gradebook.entries import Conflict, Entry

FILE_NAME = "gradebook.sqlite"
SCHEMA_VERSION = 1

# A `body` is the JSON of a class in work.py or entries.py.
_SCHEMA = """
CREATE TABLE settings (name TEXT PRIMARY KEY, body TEXT);
CREATE TABLE students (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT);
CREATE TABLE assignments (name TEXT PRIMARY KEY, body TEXT, is_set INTEGER DEFAULT 0,
    moodle_maximum REAL);
CREATE TABLE places (assignment TEXT, student INTEGER, moodle_id TEXT, team INTEGER,
    PRIMARY KEY (assignment, student));
CREATE INDEX places_by_team ON places (assignment, team);
CREATE INDEX places_by_number ON places (assignment, moodle_id);
CREATE TABLE hand_ins (id INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT, sender INTEGER,
    content TEXT, batch INTEGER, data_id TEXT DEFAULT '', body TEXT, outcome TEXT,
    UNIQUE (assignment, sender, content));
CREATE INDEX hand_ins_by_sender ON hand_ins (sender, assignment);
CREATE INDEX hand_ins_by_batch ON hand_ins (assignment, batch);
CREATE INDEX hand_ins_by_data ON hand_ins (assignment, data_id, sender);
CREATE TABLE contents (hand_in INTEGER, part TEXT, bytes BLOB, PRIMARY KEY (hand_in, part));
CREATE TABLE entries (revision INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT, assignment TEXT,
    student INTEGER, question TEXT, subject TEXT, body TEXT,
    UNIQUE (assignment, student, kind, question, subject));
CREATE INDEX entries_by_question ON entries (assignment, kind, question);
CREATE TABLE rubric (id INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT, question TEXT,
    text TEXT, points REAL, revision INTEGER DEFAULT 1, deleted INTEGER DEFAULT 0,
    solution_text TEXT, solution_points REAL);
CREATE TABLE scores (assignment TEXT, student INTEGER, score REAL,
    PRIMARY KEY (assignment, student));
CREATE TABLE changes (id INTEGER PRIMARY KEY, time TEXT, assignment TEXT, student INTEGER,
    old REAL, new REAL, reason TEXT, seen INTEGER);
CREATE INDEX changes_unseen ON changes (seen);
CREATE INDEX changes_by_student ON changes (student);
CREATE TABLE sheet_lines (line TEXT, source TEXT, body TEXT, PRIMARY KEY (line, source));
CREATE TABLE dismissed (notice TEXT PRIMARY KEY)
"""

Value = TypeVar("Value")
SomeEntry = TypeVar("SomeEntry", bound=Entry)
# The assignment, the student, the question, and the answer's fingerprint or the hand-in's number.
Address = tuple[str, int, str, str]


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def checked(entry: SomeEntry) -> SomeEntry:
    try:
        return msgspec.convert(msgspec.to_builtins(entry), type(entry))
    except msgspec.ValidationError as error:
        raise CourseError(f"That cannot be saved. {error}".replace("$.", "")) from error


class Storage:
    """One connection, for use by one thread at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explained():
            self._connection = sqlite3.connect(
                path, timeout=60, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare()
        except CourseError:
            self.close()
            raise

    def _prepare(self) -> None:
        if self.one("PRAGMA user_version") == 0:
            with self.transaction():
                if self.one("PRAGMA user_version") == 0:  # unless another process was quicker
                    for statement in _SCHEMA.split(";"):
                        self.run(statement)
                    self.run(f"PRAGMA user_version = {SCHEMA_VERSION}")
        if self.one("PRAGMA user_version") > SCHEMA_VERSION:
            raise CourseError(f"{self.path} comes from a newer regression-course. Upgrade first.")

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise CourseError(f"{self.path} cannot be used: {error}.") from error

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        with self._explained():
            return self._connection.execute(statement, values)

    def one(self, statement: str, *values: object) -> Any:
        """The first value that a query finds, or None."""
        found = self.run(statement, *values).fetchone()
        return found[0] if found else None

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[None]:
        """One inside another is part of the outer one."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE" if writes else "BEGIN")
        with self._explained(), self._connection:  # commits, or rolls back on an error
            yield

    def setting(self, name: str, kind: type[Value]) -> Value | None:
        body = self.one("SELECT body FROM settings WHERE name = ?", name)
        return None if body is None else msgspec.json.decode(body, type=kind)

    def set_setting(self, name: str, value: object) -> None:
        self.run("REPLACE INTO settings VALUES (?, ?)", name, to_json(value))

    def entry(self, kind: type[SomeEntry], address: Address) -> SomeEntry:
        found = self.run(
            "SELECT revision, body FROM entries WHERE kind = ? AND assignment = ? AND student = ? "
            "AND question = ? AND subject = ?",
            *(kind.__name__, *address),
        ).fetchone()
        return read_entry(kind, *found) if found else kind()

    def save(self, address: Address, entry: SomeEntry) -> SomeEntry:
        """Call it in a transaction, so that nobody can save between the check and the write."""
        if self.entry(type(entry), address).revision != entry.revision:
            raise Conflict("Somebody else has changed this since you opened it. Look again.")
        return self.overwrite(address, entry)

    def overwrite(self, address: Address, entry: SomeEntry) -> SomeEntry:
        body = to_json(checked(replace(entry, revision=0)))
        cursor = self.run(
            "REPLACE INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            *(type(entry).__name__, *address, body),
        )
        return replace(entry, revision=cursor.lastrowid)


def read_entry(kind: type[SomeEntry], revision: int, body: str) -> SomeEntry:
    return replace(msgspec.json.decode(body, type=kind), revision=revision)
