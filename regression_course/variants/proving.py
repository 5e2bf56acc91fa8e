"""Have a set's variants drawn and proved, for `course build` and for `course release`."""

from dataclasses import dataclass
from pathlib import Path

from helpers.exercises.problems import Packed
from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.kernel import Run
from regression_course.variants.pools import Pools, pools_from_json

POOL_SIZE = 200
MOST_BYTES = 4_000_000  # of a pool of that size, in the handout


@dataclass(frozen=True)
class Proof:
    pools: Pools
    discarded: list[str]  # why each draw that was not well posed was left out
    cheats: dict[str, float]  # the share of the automatic points that each earns
    handout_bytes: float

    def summary(self) -> list[str]:
        size = min(len(pool) for pool in self.pools.values()) - 1
        lines = [f"Well posed on {size} variants. A pool takes {self.handout_bytes / 1e6:.1f} MB."]
        if self.discarded:
            lines.append(f"Draws left out: {len(self.discarded)}. For example, {self.discarded[0]}")
        shares = ", ".join(f"{way} {share:.0%}" for way, share in self.cheats.items())
        return [*lines, f"Under another ID, these earn of the automatic points: {shares}."]


def prove_variants(
    path: Path,
    run: Run,
    size: int,
    *,
    secret: str = "",
    kept: dict[str, list[Packed]] | None = None,
) -> Proof:
    """Variants that were released before are `kept`. With no secret, the cheats are tried too."""
    solution = lessons.read_notebook(path)
    worked = [
        c.source for c in solution.cells if c.cell_type == "code" and not lessons.is_marking(c)
    ]
    first = next(index for index, code in enumerate(worked) if lessons.problem_set(code))
    function = "regression_course.variants.proofs:report_on_variants"
    arguments = f"{secret}/{path.stem}", size, kept or {}, [] if secret else worked[first:]
    _, report = run(
        solution, str(path), lessons.supporting_files(path.parent), function, *arguments
    )

    faults, handout_bytes = report["faults"], report["bytes_each"] * POOL_SIZE
    if handout_bytes > MOST_BYTES and not kept:
        faults.append(
            f"its {POOL_SIZE} variants would take {handout_bytes / 1e6:.1f} MB. "
            "Round the data to the digits that an instrument gives, or draw fewer rows."
        )
    if faults:
        raise CourseError("\n  ".join([f"{path} is not ready:", *faults]))
    pools = pools_from_json(report["pools"])
    return Proof(pools, report["discarded"], report["cheats"], handout_bytes)
