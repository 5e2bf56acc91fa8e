import re
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from helpers import fit_line, plots, read_table

DATA = Path(__file__).parents[2] / "solutions" / "data"


def test_numbers_in_the_prose_were_printed(lesson):
    given = {"454", "454.158", "75.237", "999"}  # an exercise's example, and the meter's code
    model_answer = {"0.62852", "0.00059"}
    assert lesson.unprinted_numbers() == given | model_answer


def test_the_pendulum(lesson):
    options = {"skiprows": 2, "na_values": "lost count", "engine": "openpyxl"}
    table = pd.read_excel(DATA / "pendulum.xlsx", **options).dropna()
    (g, _), cov = optimize.curve_fit(
        lambda x, g, d: 20 * np.pi * np.sqrt((x + d) / g), *table.to_numpy().T, p0=[10, 0]
    )
    lesson.prints(f"g = {g:.3f} ± {np.sqrt(cov[0, 0]):.3f}", "line 10, column 'ten_swings_s'")


def test_a_german_export_gives_a_slope_and_a_figure_in_under_ten_lines(
    lesson, tmp_path, monkeypatch, capsys
):
    (cell,) = (c.source for c in lesson.cells if 'read_table("data/feder.csv")' in c.source)
    program = f"from helpers import fit_line, format_measurement, plots, read_table\n{cell}"
    assert len(program.splitlines()) < 10
    shutil.copytree(DATA, tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plots, "show", lambda alt: plt.close())
    exec(program, {})

    table = pd.read_csv(DATA / "feder.csv", sep=";", decimal=",", skiprows=2, usecols=[0, 1])
    peer = stats.linregress(*table.dropna().to_numpy().T)
    assert f"{peer.slope:.5f} ± {peer.stderr:.5f}" in capsys.readouterr().out
    assert (tmp_path / "my_spring.png").read_bytes().startswith(b"\x89PNG")


def test_the_model_report_matches_the_sample_file():
    x, y, error = pd.read_csv(DATA / "project_sample.csv").query("resistance_ohm > 0").to_numpy().T
    fit = fit_line(x, y, y_err=error)
    assert (fit.slope, fit.slope_err) == pytest.approx((0.62852, 0.00059), abs=5e-6)
    assert (len(x), round(fit.chi2), round(fit.chi2_pvalue, 1)) == (30, 38, 0.1)


def test_the_recipe_keeps_rows_that_have_no_note(lesson, tmp_path, monkeypatch, capsys):
    (cell,) = (c.source for c in lesson.cells if 'read_table("data/feder.csv")' in c.source)
    rows = "1,2.1,\n2,3.9,wobbly\n3,,\n4,8.1,\n5,9.9,\n"
    (tmp_path / "data").mkdir()
    (tmp_path / "data/feder.csv").write_text(f"Masse (g),Länge (cm),notes\n{rows}", "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plots, "show", lambda alt: plt.close())
    exec(f"from helpers import fit_line, format_measurement, plots, read_table\n{cell}", {})
    assert "slope = 1.980 ± 0.042 cm/g, 4 rows" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("trouble", "content", "expected"),
    [
        ("units in the cells", "mass,y\n50 g,1\n100g,2\n", [50, 100]),
        ("clock times", "time,y\n10:05:00,1\n10:05:30,2\n", [36300, 36330]),
        ("dates", "date,y\n2026-02-27,1\n2026-03-02,2\n", [0, 3]),
    ],
)
def test_the_remedies_for_troublesome_files(lesson, tmp_path, trouble, content, expected):
    path = tmp_path / "own.csv"
    path.write_text(content, "utf-8")
    prose = "\n".join(cell.source for cell in lesson.cells)
    (row,) = (line for line in prose.splitlines() if line.startswith(f"| {trouble}"))
    *first, last = re.findall("`(.*?)`", row.split("|")[2])
    names = {"pd": pd, "path": path, "read_table": read_table}
    reading = next((code for code in first if "read_table" in code), "read_table(path)")
    assert eval(last, names | {"table": eval(reading, names)}).tolist() == expected


def test_the_remedy_for_lines_that_look_like_names(lesson, tmp_path):
    path = tmp_path / "own.csv"
    prose = "\n".join(cell.source for cell in lesson.cells)
    (remedy,) = re.findall(r"`(read_table\(path, header=.*?)`", prose)
    path.write_text("Run,Second\nPlace,Roof\nmass,length\n1,2\n3,4\n", "utf-8")
    table = eval(remedy, {"read_table": read_table, "path": path})
    assert table.to_dict("list") == {"mass": [1, 3], "length": [2, 4]}


def test_scipy_agrees_once_its_defaults_are_allowed_for(lesson):
    lesson.prints("as read:      slope nan", "after dropna: slope 0.03957")
    lesson.prints("absolute_sigma=False  g = 9.806 ± 0.050")
    lesson.prints("absolute_sigma=True   g = 9.806 ± 0.115", "y_err  g = 9.806 ± 0.115")
