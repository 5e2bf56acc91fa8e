"""What can cost points in grading, although the notebook runs well at home."""

import re
import sys
from pathlib import Path

from helpers.exercises.personal import DATA_FOLDER, SAMPLE_FILE, SAMPLE_ID
from helpers.exercises.variants import canonical_id, pool_file
from regression_course import lessons
from regression_course.errors import CourseError

_IMPORT = re.compile(r"^[ \t]*(?:from +(\w+)[\w.]* +import|import +(\w+))", re.MULTILINE)
_ALWAYS_THERE = {
    *sys.stdlib_module_names,
    *("helpers", "numpy", "scipy", "pandas", "matplotlib", "mpl_toolkits", "pylab"),
    *("statsmodels", "sklearn"),
    *("IPython", "ipywidgets", "PIL", "tqdm"),
}


def advice_on_libraries(code: list[str]) -> list[str]:
    text = "\n".join(code)
    imported = {"".join(names) for names in _IMPORT.findall(text)} - _ALWAYS_THERE
    try:
        declared = lessons.modules_of(lessons.declared_libraries(text)) if imported else []
    except CourseError as error:
        return [str(error)]
    if others := sorted(imported.difference(declared)):
        return [f"The grader may not have {', '.join(others)}. Do not let an answer depend on it."]
    return []


def advice_on_id(folder: Path, code: list[str]) -> list[str]:
    """For when the class has files of their own, and the notebook picks none of them."""
    names = {file.name.casefold() for file in (folder / DATA_FOLDER).glob("*.csv")}
    text = "\n".join(code)
    starts = [name.removesuffix(SAMPLE_FILE) for name in names if name.endswith(SAMPLE_FILE)]
    ids = {
        name.removeprefix(f"{start}_").removesuffix(".csv")
        for start in starts
        for name in names
        if name.startswith(f"{start}_") and start in text.casefold()
    } - {SAMPLE_ID}
    name = lessons.problem_set(text)
    is_sample = canonical_id(lessons.student_id(text)) == SAMPLE_ID
    if name and is_sample and (folder / pool_file(name)).exists():
        return ["This is the sample, which earns no marks. Set student_id to your own ID."]
    if ids and (lessons.student_id(text) or "").casefold() not in ids:
        return [f"Before you hand in, set student_id to your own ID: see {DATA_FOLDER}/."]
    return []
