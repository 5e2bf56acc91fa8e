"""A class of 200 on homework 3.

Each student's notebook is filled in from the handout alone, with NumPy, SciPy and statsmodels, and
must earn full automatic marks. The lesson's class draws one figure each, as the set's class does.
"""

import contextlib
import io
import os
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
import yaml

from benchmarks.grading import HEADLINE, SOLUTIONS, answered
from benchmarks.timing import duration
from helpers import Variant
from regression_course import lessons

CLASS = 200
SET = "hw03_error_bars"
ANSWERS = {
    "bulb_chi2": """
import statsmodels.api as sm
t, p, bars = bulb.to_numpy().T
def weighted(x, y, sd, **options):
    return sm.WLS(y, np.column_stack([np.ones(len(x)), x]), sd**-2.0).fit(**options)
whole, cool = weighted(t, p, bars), weighted(t[t <= 60], p[t <= 60], bars[t <= 60])
bulb_chi2 = whole.ssr""",
    "bulb_figure": """
bulb_figure, (top, bottom) = plt.subplots(2, sharex=True)
top.errorbar(t, p, bars, fmt=".")
bottom.plot(t, whole.wresid, ".")
top.set(ylabel="pressure (kPa)")
bottom.set(xlabel="temperature (°C)", ylabel="residual / bar")""",
    "bulb_trouble": """
p_whole, p_cool = (stats.chi2.sf(fit.ssr, fit.df_resid) for fit in (whole, cool))
bulb_trouble = "bars too large" if p_whole > 0.995 else "nothing"
if p_whole < 0.005:
    bulb_trouble = "bars too small" if p_cool < 0.005 else "not straight" """,
    "water_temperature": """
fit = cool if bulb_trouble == "not straight" else whole
cov = fit.cov_params() if "bars" in bulb_trouble else fit.normalized_cov_params
value = ({bulb[0]} - fit.params[0]) / fit.params[1]
water_temperature = value, np.sqrt([1, value] @ cov @ [1, value]) / fit.params[1]""",
    "dye_cause": """
c, absorbance, n = dye.to_numpy().T
fits = dict(cuvette=np.ones(len(c)), detector=n**-0.5, path=c)
fits = dict((cause, weighted(c, absorbance, sd)) for cause, sd in fits.items())
dye_cause = max(fits, key=lambda cause: fits[cause].llf)""",
    "dye_interval": """
prediction = fits[dye_cause].get_prediction([1, {dye[0]}])
dye_interval = prediction.conf_int(alpha=1 - {dye[1]} / 100)""",
    "theory_delta_chi2": """
z, mu, err = supernovae.to_numpy().T
a, b = np.reshape({supernovae}, (2, 4, 1))
chi2 = np.sum(((mu - a - b * np.log10(z)) / err) ** 2, axis=1)
theory_delta_chi2 = chi2 - weighted(np.log10(z), mu, err).ssr""",
    "allowed_theories": """
allowed_theories = np.array(list("ABCD"))[theory_delta_chi2 < stats.chi2.ppf(0.95, 2)]""",
}


def solved(handout: Path, student_id: str) -> bytes:
    numbers = {}
    for problem in "bulb", "dye", "supernovae":
        with contextlib.chdir(handout), contextlib.redirect_stdout(io.StringIO()) as said:
            Variant(SET, student_id).problem(problem)
        task = said.getvalue().split("text/plain")[1]
        numbers[problem] = [float(number) for number in re.findall(r"\d+\.?\d*", task)]
    notebook = lessons.read_notebook(handout / f"{SET}.ipynb")
    for cell in notebook.cells:
        cell.source = lessons.with_student_id(cell.source, student_id)
        cell.source = cell.source.replace(lessons.WRITE_HERE, f"The words of {student_id}.")
        if blank := re.match(r"(\w+) = \.\.\.", cell.source):
            cell.source = ANSWERS[blank[1]].format(**numbers).strip()
    return lessons.notebook_bytes(notebook)


def timed(script: str, folder: Path) -> float:
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    start = time.perf_counter()
    options = {"cwd": folder, "env": os.environ | {"PATH": path}, "stdout": subprocess.DEVNULL}
    subprocess.run(["bash", "-ec", script], check=True, **options)
    return time.perf_counter() - start


def workflow_step(path: Path, command: str) -> str:
    jobs = yaml.safe_load(path.read_bytes())["jobs"].values()
    scripts = (step.get("run", "") for job in jobs for step in job["steps"])
    return next(script for script in scripts if command in script)


def require_full_marks(grades: Path) -> None:
    table = pd.read_csv(grades / "grades.csv")
    assert (table.score == table.max_score).sum() == CLASS, table


def table() -> Iterator[Sequence[str]]:
    yield "Step", "Time"
    ids = [f"s{1000 + number}" for number in range(CLASS)]
    with tempfile.TemporaryDirectory() as name:
        term, handout = Path(name, "term"), Path(name, "handout")
        yield "`course new term`", duration(timed("course new term", term.parent))
        seconds = timed("course release hw03 --out week_3.zip", term)
        megabytes = (term / "week_3.zip").stat().st_size / 1e6
        yield f"`course release hw03`, a zip of {megabytes:.1f} MB", duration(seconds)

        zipfile.ZipFile(term / "week_3.zip").extractall(handout)
        roster = "".join(f"Student {student},{student}\n" for student in ids)
        (term / "roster.csv").write_text(f"name,student_id\n{roster}", encoding="utf-8")
        with zipfile.ZipFile(term / "submissions.zip", "w") as archive:
            for number, student in enumerate(ids):
                archive.writestr(f"Student {student}/work.ipynb", solved(handout, student))
                lesson = answered(SOLUTIONS / f"{HEADLINE}.ipynb", number)
                lessons.write_notebook(term / f"lesson/Student {student}/work.ipynb", lesson)

        ours = timed("course grade submissions.zip --roster roster.csv --out by_hand", term)
        require_full_marks(term / "by_hand")
        yield "`course grade`", duration(ours)
        theirs = timed(f"course grade lesson --solutions '{SOLUTIONS}' --out of_lesson", term)
        require_full_marks(term / "of_lesson")
        ratio = f"{ours / theirs:.2g}" + " **missed**" * (ours > 2 * theirs)
        yield f"The same for lesson 02. The set takes {ratio} times as long", duration(theirs)

        (handout / f"{SET}.ipynb").write_bytes(solved(handout, ids[0]))
        check = workflow_step(handout / ".github/workflows/check.yml", "course check")
        yield "A student's workflow, without installing", duration(timed(check, handout))
        (term / "submissions.zip").rename(term / "submissions/week_3.zip")
        seconds = timed(workflow_step(term / ".github/workflows/grade.yml", "course grade"), term)
        require_full_marks(term / "grades")
        yield "The lecturer's workflow, without installing", duration(seconds)
