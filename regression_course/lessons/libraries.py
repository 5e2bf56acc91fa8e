"""The extra libraries that a homework allows, named on a line `### LIBRARIES: a, b` of its code."""

import re
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from regression_course.errors import CourseError

_DECLARATION = re.compile(r"^#+ *LIBRARIES\b:?(.*)", re.MULTILINE)
_PACKAGE_NAME = re.compile(r"[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?", re.ASCII)


def declared_libraries(code: str) -> list[str]:
    """The names as pip knows them, such as scikit-learn."""
    names = " ".join(_DECLARATION.findall(code)).replace(",", " ").split()
    for name in names:
        if not _PACKAGE_NAME.fullmatch(name):
            raise CourseError(
                f"{name!r} is not the name of a library. Write the line as "
                "### LIBRARIES: statsmodels, scikit-learn"
            )
    return sorted({name.lower() for name in names})


def libraries_of(notebooks: Iterable[Path]) -> list[str]:
    """All that these solutions declare."""
    from regression_course.lessons.markers import code_of
    from regression_course.lessons.notebook_files import read_notebook

    return declared_libraries("\n".join(code_of(read_notebook(path)) for path in notebooks))


def modules_of(libraries: Iterable[str]) -> list[str]:
    """The names under which the libraries are imported. Each library must be installed."""
    modules, missing = set(), []
    for library in libraries:
        try:
            files = metadata.files(library) or []
        except metadata.PackageNotFoundError:
            missing.append(library)
            continue
        modules |= {file.parts[0].removesuffix(".py") for file in files if file.suffix == ".py"}
    if missing:
        raise CourseError(
            f"The homework allows {' and '.join(missing)}, which this Python does not have. "
            f"Run: pip install {' '.join(missing)}"
        )
    return sorted(filter(str.isidentifier, modules))
