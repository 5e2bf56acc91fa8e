"""Files in the layouts that instruments and catalogues write. The numbers are made up."""

import re
import zipfile

import matplotlib.pyplot as plt
import openpyxl
import pytest

from helpers import fit_line, plots, read_table

ROWS = [(0, 0.1), (1, 0.25), (2, 0.5)]


def lines(pattern, rows=ROWS):
    return "".join(pattern.format(*row) + "\n" for row in rows)


def cells(table):
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


LAYOUTS = {
    "400 comments": ("# a note\n" * 400 + "x,y\n", "{},{}", {"x": "", "y": ""}),
    "2000 comments": ("Title\n" + "# a, note\n" * 2000 + "x,y\n", "{},{}", {"x": "", "y": ""}),
    "commented units": ("# x y\n# m s\n", "{} {}", {"x": "m", "y": "s"}),
    "a date above a comment": ("Date:,2026-01-02\n# x,y\n", "{},{}", {"x": "", "y": ""}),
    "commented words": ("# time voltage\n#\n", "{} {}", {"time": "", "voltage": ""}),
    "settings": (
        "Model,Z1\nPoint Format,Y\nSample Interval,1e-6\nLabel,\nTIME,CH1\n",
        "{},{}",
        {"TIME": "", "CH1": ""},
    ),
    "many settings": ("Mode,fast\nGain,2\n" * 50 + "t,V\n", "{},{}", {"t": "", "V": ""}),
    "numbered channel": (
        "x-axis,1\nsecond,Volt\n",
        "{:+.1E},{:+.1E}",
        {"x-axis": "second", "1": "Volt"},
    ),
    "letters under a setting": ("Run,1\nV,A\n", "{},{}", {"V": "", "A": ""}),
    "unfilled names": (
        "X,CH1,Start,Increment,\nSequence,Volt,-6e-03,1e-05\n",
        "{},{},",
        {"X": "Sequence", "CH1": "Volt"},
    ),
    "unwritten comments": (
        "Channels\t1\t\nDelta_X\t1.0\t\n***End_of_Header***\t\t\nX_Value\tLoad\tComment\n",
        "{}\t{}",
        {"X_Value": "", "Load": ""},
    ),
    "becquerel": ("t;A\nmin;Bq\n", "{};{}", {"t": "min", "A": "Bq"}),
    "an unlisted unit": ("T;p\nK;inHg\n", "{};{}", {"T": "K", "p": "inHg"}),
    "VizieR": (
        "#\n#   VizieR Astronomical Server\n#INFO\t-out.max=50\t\n\n#Table\tI_1:\n"
        "#Column\tPlx\t(F7.2)\tParallax\n#Column\tpm\t(F8.2)\tMotion\n"
        "Plx\tpm\nmas\tmas/yr\n-------\t--------\n",
        "{:7}\t{:8}",
        {"Plx": "mas", "pm": "mas/yr"},
    ),
    "Logger Pro": (
        "Vernier Format 2\nUntitled.cmbl 4/7/2026 20:19:02 .\nLatest\n"
        "Time\tPotential\nt\tPot\ns\tV\n\n",
        "{}\t{}",
        {"Time": "s", "Potential": "V"},
    ),
    "one run": ("Run #1,Run #1\nTime (s),x (m)\n", "{},{}", {"Time (s)": "", "x (m)": ""}),
}


@pytest.mark.parametrize("copies", [1, 200])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_names_and_units_are_read_upward_from_the_data(read, layout, copies):
    heading, pattern, columns = LAYOUTS[layout]
    table = read(heading + lines(pattern) * copies)
    assert list(table) == list(columns)
    assert cells(table) == [list(row) for row in ROWS] * copies
    assert table.attrs.get("units", {}) == {name: unit for name, unit in columns.items() if unit}


def test_the_rest_is_kept_as_notes(read):
    table = read("Model,Z1\n\nX,CH1,Start,\nSequence,Volt,-6e-03\n" + lines("{},{}"))
    assert table.attrs["notes"] == "Model, Z1\nStart\n-6e-03"
    assert read("x,y\n1,2\n").attrs == {}


def test_a_title_is_not_taken_for_names(read):
    content = "# Pendulum data\n1 2\n3 4\n"
    with pytest.raises(ValueError, match=r"names=.*header=1"):
        read(content)
    assert cells(read(content, names=["x", "y"])) == [[1, 2], [3, 4]]
    assert list(read(content, header=1)) == ["Pendulum", "data"]


def test_the_words_of_a_name_are_not_spread_over_columns(read):
    with pytest.raises(ValueError, match="2 of the 4 cells"):
        read("length of string period\n1 2\n3 4\n")


def test_a_header_far_down_also_settles_the_separator(read):
    assert cells(read("a long note\n" * 600 + "t,V\n0,1\n1,2\n", header=601)) == [[0, 1], [1, 2]]


def test_a_first_row_of_gaps_is_data(read):
    assert cells(read("x,y\n\nNA,-\n1,2\n3,4\n")) == [[None, None], [1, 2], [3, 4]]


def test_a_row_that_starts_with_a_gap_is_no_comment_where_rows_differ_in_length(read):
    assert cells(read("x;y\n1;2;\n#N/A;4\n5;6;\n")) == [[1, 2], [None, 4], [5, 6]]
    assert cells(read("x;y;note\n1;2\n#N/A;4\n5;6\n")) == [[1, 2], [None, 4], [5, 6]]


def test_units_are_a_row_of_a_verbatim_table(read):
    assert cells(read("x,1,2\n-,mV,\n1,2,3\n4,5,6\n", text=True))[0] == ["-", "mV", ""]


def test_a_first_row_of_remarks_is_not_taken_for_names(read):
    table = read("x,y\n1,lost\nlost,broken\n3,4\n5,6\n", missing=["lost", "broken"])
    assert cells(table) == [[1, None], [None, None], [3, 4], [5, 6]]


@pytest.mark.parametrize("padding", [",,", ""])
def test_a_logger_with_events(read, padding):
    table = read(
        '"Plot Title: pond"\n"#","Date Time, GMT+01:00","Temp, °C","Attached","Stopped"\n'
        + "".join(f"{i},03/25/26 0{i}:00:00 AM,2{i}.5{padding}\n" for i in (1, 2, 3))
        + "4,03/25/26 04:00:00 AM,,,Logged\n"
    )
    assert list(table) == ["#", "Date Time, GMT+01:00", "Temp, °C", "Attached", "Stopped"]
    assert cells(table[["Temp, °C", "Stopped"]])[2:] == [[23.5, None], [None, "Logged"]]


@pytest.mark.parametrize("header", [None, 2])
@pytest.mark.parametrize("sensors", [1, 5, 9])
@pytest.mark.parametrize("copies", [1, 200])
def test_campbell_toa5(read, header, sensors, copies):
    names = [f"T{i}" for i in range(sensors)]
    heading = [
        ["TOA5", "Pond", "CR1000", "1031", "CR1000.Std.32", "CPU:pond.CR1", "4062", "Hourly"],
        ["TIMESTAMP", "RECORD", "BattV", *names],
        ["TS", "RN", "Volts", *["Deg C"] * sensors],
        ["", "", "Min", *["Avg"] * sensors],
    ]
    data = lines('"2026-03-25 0{0}:00:00",{0},13.5' + ",{1}" * sensors) * copies
    table = read("".join('"' + '","'.join(row) + '"\n' for row in heading) + data, header=header)
    assert list(table) == heading[1]
    assert cells(table[["RECORD", "T0"]]) == [list(row) for row in ROWS] * copies
    assert table.attrs["units"]["T0"] == "Deg C"
    assert "Min, Avg" in table.attrs["notes"]


def test_topcat(read):
    table = read(
        '# id name       d     seen\n  1  "NGC 221"  0.275 true\n'
        '  2  ""         ""    false\n  3  Andromeda1 0.263 true\n'
    )
    assert list(table) == ["id", "name", "d", "seen"]
    assert cells(table[["name", "d"]]) == [["NGC 221", 0.275], [None, None], ["Andromeda1", 0.263]]


@pytest.mark.parametrize(
    "heading",
    [
        "Run #1,Run #1,Run #2,Run #2\nTime (s),x (m),Time (s),x (m)\n",
        "Run #1,,Run #2,\nTime (s),x (m),Time (s),x (m)\n",
        "Time (s) Run #1,x (m) Run #1,Time (s) Run #2,x (m) Run #2\n",
    ],
)
def test_runs_side_by_side(read, heading):
    table = read(heading + "0,1,0,2\n" + lines(",,{},{}"))
    assert list(table) == [f"{name} Run #{n}" for n in (1, 2) for name in ("Time (s)", "x (m)")]
    assert cells(table)[:2] == [[0, 1, 0, 2], [None, None, 0, 0.1]]


@pytest.mark.parametrize(
    ("cell", "number"),
    [("1.0D+03", 1000), ("2.5d-01", 0.25), ("1.2×10^3", 1200), ("1,2 x 10^-3", 0.0012),
     ("1.2·10⁻³", 0.0012)],
)  # fmt: skip
def test_powers_of_ten(read, cell, number):
    assert cells(read(f"x;y\n{cell};1\n")) == [[number, 1]]


@pytest.mark.parametrize("copies", [1, 300])
def test_errors_and_percentages(read, copies):
    table = read("g;loss\nm/s²;\n" + "9,8 ± 0,1;12%\n;\n9,7+/-0,2;1,5 %\n" * copies)
    assert list(table) == ["g", "g_err", "loss"]
    assert cells(table) == [[9.8, 0.1, 12], [9.7, 0.2, 1.5]] * copies
    assert table.attrs["units"] == {"g": "m/s²", "g_err": "m/s²", "loss": "%"}
    with pytest.raises(ValueError, match=r"line 2.*'12%'"):
        read("x\n12%\n0.3\n")


def test_units_reach_the_axes(read):
    table = read("Current;Voltage\nmA;V\n" + lines("{};{}"))[["Current", "Voltage"]].dropna()
    figure = plots.fit(fit_line(table["Current"], table["Voltage"]))
    assert figure.axes[0].get_ylabel() == "Voltage (V)"
    assert figure.axes[-1].get_xlabel() == "Current (mA)"
    assert (
        plots.label_axes(figure.axes[0], table.Voltage, table.Current).get_ylabel()
        == "Current (mA)"
    )
    plt.close(figure)


def workbook(tmp_path, stored=None, **extra):
    """A table in A1:B4. openpyxl works out no formulas, so `stored` is written as their value."""
    book, path = openpyxl.Workbook(), tmp_path / "lab.xlsx"
    for row in [("x", "y"), *ROWS]:
        book.active.append(row)
    for place, value in extra.items():
        book.active[place] = value
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, re.sub(rb"<v ?/>|<v></v>", stored or b"<v/>", part))
    return path


@pytest.mark.parametrize("place", ["C3", "E3", "E7"])
def test_a_note_beside_the_table_costs_no_measurement(tmp_path, place):
    table = read_table(workbook(tmp_path, **{place: "bumped the bench"}))
    assert cells(table) == [list(row) for row in ROWS]
    assert table.attrs["notes"] == "bumped the bench"


def test_an_unlabelled_average(tmp_path):
    path = workbook(tmp_path, b"<v>0.28</v>", B6="=AVERAGE(B2:B4)")
    with pytest.raises(ValueError, match=r"line 6 \(=AVERAGE\(B2:B4\)\).*skip=\[6\]"):
        read_table(path)
    assert (len(read_table(path, skip=[6])), len(read_table(path, skip=[]))) == (3, 4)


def test_formulas_need_a_stored_value(tmp_path):
    with pytest.raises(ValueError, match=r"B3 has a formula \(=A3/4\) with no stored value"):
        read_table(workbook(tmp_path, B3="=A3/4"))
    assert read_table(workbook(tmp_path, b"<v>0.25</v>", B3="=A3/4")).y[1] == 0.25


def test_a_far_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    with pytest.raises(ValueError, match="row 1,048,576 and column 16,384"):
        read_table(workbook(tmp_path, XFD1048576="stray"))
