"""Choose the variant that a submission is marked on."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from helpers.exercises import personal
from helpers.exercises.keys import Key
from helpers.exercises.personal import DATA_FOLDER, PERSONAL_FOLDER, SAMPLE_FILE, SAMPLE_ID
from helpers.exercises.problems import Packed
from helpers.exercises.variants import (
    canonical_id,
    place_in_pool,
    pool_file,
    sample_file,
    variants_as_bytes,
)
from helpers.exercises.verdicts import Verdict
from regression_course import lessons
from regression_course.kernel import unattended
from regression_course.variants import pools
from regression_course.variants.borrowing import Answers
from regression_course.variants.pools import Drawn, Pools
from regression_course.variants.wording import in_words


@dataclass(frozen=True)
class Chosen:
    """Whose data a submission is marked on."""

    student_id: str | None = None  # canonical; None if it has no data of its own
    status: str = ""  # "wrong ID", "sample ID", "unknown ID", or empty if all is well
    note: str = ""
    run_as: str = SAMPLE_ID  # what the notebook's student_id is set to
    files: Mapping[str, bytes] = field(default_factory=dict)
    keys: Mapping[str, Key] = field(default_factory=dict)  # to use in place of the sample's
    tasks: Mapping[str, str] = field(default_factory=dict)  # by problem
    answers: Mapping[str, str] = field(default_factory=dict)  # by problem, for the marker

    @property
    def earns_nothing(self) -> bool:
        """On the personal exercises."""
        return self.status == "unknown ID" and self.student_id is None

    @property
    def needs_solving(self) -> bool:
        """A `PersonalData` file has no stored keys, so the solution must be run on it."""
        return self.student_id is not None and not self.keys


class Personal:
    """All that has been released to the students of one solution."""

    def __init__(self, solution: Path) -> None:
        self._path, self._notebook = solution, lessons.read_notebook(solution)
        self._is_set = bool(lessons.problem_set(lessons.code_of(self._notebook)))
        marking = "\n".join(c.source for c in self._notebook.cells if lessons.is_marking(c))
        self._quoted = set(re.split("[\"']", marking))
        files = sorted((solution.parent / PERSONAL_FOLDER).glob("*/*.csv"))
        self._own_files = [file for file in files if file.stem in self._quoted]
        self._answers: dict[str, Answers] = {}

    def choose(self, code: str, roster_id: str) -> Chosen:
        """The roster's ID counts, and the one in the notebook's `code` where there is none."""
        stated = canonical_id(lessons.student_id(code) or SAMPLE_ID) or SAMPLE_ID
        listed = canonical_id(roster_id)
        if "@" in listed and "@" not in stated and stated != SAMPLE_ID:
            listed = ""  # the roster has only an address, and the student was asked for an ID
        if self._own_files and not lessons.problem_set(code):
            chosen = self._own_file(listed) or self._own_file(stated)
        elif self._pools:
            chosen = self._from_pools(listed or stated)
        elif self._is_set and stated != SAMPLE_ID:
            missing = f"{pools.store_of(self._path)} is missing: it comes from `course release`."
            return replace(self._sample(), status="unknown ID", note=missing)
        else:  # nobody was given data of their own
            return self._sample()

        if chosen is None:
            note = f"The notebook states the ID {stated!r}, which has no data of its own."
            return replace(self._sample(), status="unknown ID", note=note)
        if len({stated, listed, chosen.student_id} - {""}) == 1:
            return chosen
        note = f"The notebook states the ID {stated!r}, and the roster {listed!r}. "
        note += f"It is marked on the data of {chosen.student_id!r}."
        if stated == SAMPLE_ID:
            note += " Answers to the sample's data and tasks earn nothing."
            return replace(chosen, status="sample ID", note=note)
        return replace(chosen, status="wrong ID", note=note)

    def as_stated(self, code: str, chosen: Chosen) -> Chosen | None:
        """The variant that a student with a wrong ID really worked on, if it is another."""
        stated = self.choose(code, "") if chosen.status == "wrong ID" else chosen
        if stated.student_id in (None, chosen.student_id):
            return None
        note = (
            f"It is marked on the data of {stated.student_id!r}, the ID that the notebook states."
        )
        return replace(stated, status=chosen.status, note=note)

    def borrowed(
        self, chosen: Chosen, verdicts: Sequence[Verdict], class_ids: Collection[str]
    ) -> list[str]:
        """Notes on the wrong answers whose digits are those of another variant's right one."""
        by_owner: dict[str, list[str]] = {}
        for verdict in verdicts:
            key = chosen.keys.get(verdict.name)
            if not key or key.problem not in self._pools or verdict.status == "right":
                continue
            if key.name not in self._answers:
                self._answers[key.name] = Answers(self._pools[key.problem], key.name)
            places = self._answers[key.name].matching(verdict.result)
            if places and self._place(key.problem, chosen.student_id or "") not in places:
                ids = sorted(i for i in class_ids if i and self._place(key.problem, i) in places)
                whose = f"the variant of {', '.join(ids)}" if ids else "another variant"
                by_owner.setdefault("the sample" if 0 in places else whose, []).append(key.name)
        return [
            f"{', '.join(names)} {'are' if names[1:] else 'is'} right for {owner}."
            for owner, names in by_owner.items()
        ]

    @cached_property
    def _pools(self) -> Pools:
        """If the solution has been mended since the release, the same variants get new keys."""
        released = pools.read_released(self._path)
        if not released.pools or released.code == pools.code_digest(self._notebook):
            return released.stated
        fresh = self._marked(pools.facts_of(released.pools))
        return {
            problem: [
                replace(was, keys=now.keys)
                for was, now in zip(released.pools[problem], pool, strict=True)
            ]
            for problem, pool in fresh.items()
        }

    def _marked(self, facts: dict[str, list[Packed]]) -> Pools:
        files = lessons.supporting_files(self._path.parent)
        report = "regression_course.variants.proofs:report_on_kept"
        with unattended() as run:
            _, marked = run(self._notebook, str(self._path), files, report, facts)
        return pools.pools_from_json(marked)

    def _place(self, problem: str, student_id: str) -> int:
        size = len(self._pools[problem]) - 1
        return 1 + place_in_pool(self._path.stem, problem, student_id, size)

    def _from_pools(self, student_id: str) -> Chosen | None:
        if student_id == SAMPLE_ID:
            return None
        own = {name: pool[self._place(name, student_id)] for name, pool in self._pools.items()}
        # Whatever ID the notebook asks for, this variant is the only one that it can find.
        content = variants_as_bytes({name: [drawn.shown] for name, drawn in own.items()})
        name = self._path.stem
        files = {sample_file(name): content, pool_file(name): pools.compressed(content)}
        return _with_keys(Chosen(student_id, run_as=student_id, files=files), own)

    def _own_file(self, student_id: str) -> Chosen | None:
        """For a notebook that reads a file with its ID in the name, as `PersonalData` has it."""
        own = [file for file in self._own_files if canonical_id(file.parent.name) == student_id]
        if not own:
            return None
        spelt = own[0].parent.name
        files = personal.files_for(self._path.parent, spelt, self._quoted)
        chosen = Chosen(student_id, run_as=spelt, files=files)
        if not self._is_set:
            return chosen
        return _with_keys(chosen, {file.stem: self._files_as_variants[file] for file in own})

    @cached_property
    def _files_as_variants(self) -> dict[Path, Drawn]:
        """The solution now states a `Problem`, where it had `PersonalData` of the same name.

        Its data must be the text of the file, as in lesson 15.
        """
        by_name = {
            f.stem: [g for g in self._own_files if g.stem == f.stem] for f in self._own_files
        }
        facts = {n: [{"data": f.read_text("utf-8")} for f in by_name[n]] for n in by_name}
        marked = self._marked(facts)
        return {f: v for name in marked for f, v in zip(by_name[name], marked[name], strict=True)}

    def _sample(self) -> Chosen:
        names = [sample_file(self._path.stem)]
        names += [f"{DATA_FOLDER}/{n}{SAMPLE_FILE}" for n in self._quoted if n.isidentifier()]
        paths = {name: self._path.parent / name for name in sorted(names)}
        return Chosen(files={name: p.read_bytes() for name, p in paths.items() if p.exists()})


def _with_keys(chosen: Chosen, own: Mapping[str, Drawn]) -> Chosen:
    return replace(
        chosen,
        keys={key.name: key for drawn in own.values() for key in drawn.keys},
        tasks={problem: drawn.task for problem, drawn in own.items()},
        answers={problem: _for_the_marker(drawn) for problem, drawn in own.items()},
    )


def _for_the_marker(drawn: Drawn) -> str:
    right = {key.name: in_words(key, key.cases[0].expected) for key in drawn.keys}
    return "\n".join(f"- `{name}`: `{words}`" for name, words in right.items() if words)
