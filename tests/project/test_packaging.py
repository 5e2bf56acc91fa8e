import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]


def test_the_conda_environment_is_in_step_with_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    groups = project["dependency-groups"]
    wanted = [*project["project"]["dependencies"], *groups["test"], *groups["docs"]]
    wanted += [f"python{project['project']['requires-python']}", "pip", "-e ."]

    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    listed = [name.replace("matplotlib-base", "matplotlib") for name in conda + pip["pip"]]
    assert sorted(listed) == sorted(wanted)


def test_a_first_fit_loads_no_heavy_library():
    code = "import sys, helpers; helpers.fit_line([0, 1, 2], [1, 3, 6]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"matplotlib", "pandas", "ipywidgets", "scipy.stats"} & set(loaded)


def test_the_wheel_works_outside_the_checkout_and_hands_out_no_solution(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path)
    notebooks = [path.read_bytes() for path in tmp_path.glob("helpers/**/*.ipynb")]
    assert len(notebooks) == len(list(ROOT.glob("notebooks/*.ipynb")))
    assert not any(b"SOLUTION" in text or b"MARKING" in text for text in notebooks)

    def python(*arguments):  # the working folder comes first on the path, so the wheel is used
        return subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True)

    found = python("-c", "import helpers; print(len(helpers.load('galton')), helpers.__file__)")
    assert found.stdout.startswith(b"928")
    assert tmp_path.name.encode() in found.stdout
    assert python("-m", "regression_course", "start", "--no-lab").returncode == 0
    assert (
        b"0 / 7"
        in python("-m", "regression_course", "check", "my-course/02_least_squares.ipynb").stdout
    )

    assert python("-m", "regression_course", "slides", "00", "--frames", "1").returncode == 0
    assert python("-m", "regression_course", "new", "term").returncode == 0
    sets = {path.name for path in ROOT.glob("solutions/homework/*.ipynb")}
    assert sets < {path.name for path in tmp_path.glob("term/solutions/*.ipynb")}
    # A handout has this same copy of the package.
    bundled = [path.read_bytes() for path in tmp_path.glob("term/course-package/**/*.ipynb")]
    assert bundled and not any(b"MARKING" in text for text in bundled)
    assert not list(tmp_path.glob("regression_course/**/personal"))
