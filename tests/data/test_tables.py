import datetime as dt
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from helpers import read_table
from helpers.data import tables, workbooks
from helpers.data.tables import to_numbers
from helpers.locations import DATASETS


def values(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


XY = {"x": [1.5, 3.0], "y": [-2.25, 4000.0]}


@pytest.mark.parametrize(
    "content",
    [
        "x,y\n1.5,-2.25\n3,4000\n",
        "x;y\r\n1,5;-2,25\r\n3;4000",
        "x\ty\r1,5\t-2,25\r3\t4000\r",
        "x|y\n1.5|-2.25\n3|4e3\n",
        "x,y\r\r\n1.5,-2.25\r\r\n3,4000\r\r\n",
        "  x      y\n1.5  -2.25\n  3   4000\n",
        "x y\n1,5 -2,25\n3 4000\n",
        "My lab run\nx y\n1.5 -2.25\n3 4000\n",
        " x , y \n 1.5 , −2.25 \n\n  \n3 , 4000\n",
        'x,y\n"1,5","-2,25"\n3,4000\n',
        'x,y\n1.5,-2.25\n3,"4,000.0"\n',
        "x;y\n1,5;-2,25\n3;4.000\n",
        "x;y\n1,5;-2,25\n3;4\xa0000\n",
        "sep=;\nx;y\n1,5;-2,25\n3;4000\n",
        "Versuch 3, Gruppe B;;\n;;\nx;y;\n1,5;-2,25;\n;;\n3;4000;\n;;\n",
        "Title\nx,y\n1.5,-2.25\n3,4000\n",
        ",,\n,x,y\n,1.5,-2.25\n,3,4000\n",
        "Device,scope\nRange,10\n\nx,y\n1.5,-2.25\n3,4000\n",
        "Device:,scope\nx,y\n1.5,-2.25\n3,4000\n",
        "# first, a note\n#another\nx,y\n1.5,-2.25\n# 9,9\n3,4000\n",
        "# made by savetxt\n# x y\n1.5 -2.25\n3 4000\n",
        "#x,y\n1.5,-2.25\n3,4000\n",
        "x,y\ns,km/s\n1.5,-2.25\n3,4000\n",
        "Run,1\nx,y\n1.5,-2.25\n3,4000\n",
        "Setting number 4: some words\n" * 30 + "\nx,y\n1.5,-2.25\n3,4000\n",
        "setting,12\n" * 30 + "\nx,y\n1.5,-2.25\n3,4000\n",
        "| x | y |\n|---|---|\n| 1.5 | -2.25 |\n| 3 | 4000 |\n",
        "x,y\n-,-\n1.5,-2.25\n3,4000\n",
        "x,y\n[furlong],\n1.5,-2.25\n3,4000\n",
    ],
)
def test_untidy_files_give_the_clean_table(read, content):
    assert values(read(content)) == XY


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["Größe", "T (°C)", "µm", "Zoë", "O’Test €", "Muñoz", "Søren"])
def test_encodings(read, word, encoding):
    assert values(read(f"{word};y\n1,5;2\n", encoding)) == {word: [1.5], "y": [2]}


@pytest.mark.parametrize(
    ("content", "place", "option", "expected"),
    [
        ("x;y\n1,234;1\n", "line 2, column 'x'", {"decimal": ","}, {"x": [1.234], "y": [1]}),
        ('x,y\n"1,234",1\n', "line 2, column 'x'", {"decimal": "."}, {"x": [1234], "y": [1]}),
        ("x;y\n1.234;1\n", "line 2, column 'x'", {"decimal": ","}, {"x": [1234], "y": [1]}),
        ("d\n03/04/2026\n", "line 2", {"day_first": True}, {"d": [dt.datetime(2026, 4, 3)]}),
        ("d\n03/04/2026\n", "line 2", {"day_first": False}, {"d": [dt.datetime(2026, 3, 4)]}),
        ("x\n1\n2\noops\n", "line 4, column 'x'", {"missing": ["oops"]}, {"x": [1, 2, None]}),
        ("x\n1\n2\n3b\n", "line 4, column 'x'", {"text": ["x"]}, {"x": ["1", "2", "3b"]}),
        ("x\n1.5 V\n2 V\n", "line 2, column 'x'", {"text": ["x"]}, {"x": ["1.5 V", "2 V"]}),
        ("x,y\n1,2\n3\n5,6\n", "line 3", {"skip": [3]}, {"x": [1, 5], "y": [2, 6]}),
        ("x,y\n1,2\n3,4,5\n5,6\n", "line 3", {"skip": [3]}, {"x": [1, 5], "y": [2, 6]}),
        ("x,y\nell,rod\n1,2\n5,6\n", "line 2", {"skip": [2]}, {"x": [1, 5], "y": [2, 6]}),
        ("by,me\nx,y\n1,2\n5,6\n", "line 2", {"header": 2}, {"x": [1, 5], "y": [2, 6]}),
        ("1,2\n5,6\n", "line 1", {"names": ["x", "y"]}, {"x": [1, 5], "y": [2, 6]}),
        ("1,\n5,6\n7,8\n", "line 1", {"names": ["x", "y"]}, {"x": [1, 5, 7], "y": [None, 6, 8]}),
        ("Run\n\n1 2\n5 6\n", "line 3", {"names": ["x", "y"]}, {"x": [1, 5], "y": [2, 6]}),
        ("n,2020\na,5\nb,6\n", "line 1", {"header": 1}, {"n": ["a", "b"], "2020": [5, 6]}),
        ("x\n1,5\n2,5\n", "line 2", {"separator": ";"}, {"x": [1.5, 2.5]}),
        ("n,x\na,1\nb,2\nTotal,3\n", "line 4", {"skip": [4]}, {"n": ["a", "b"], "x": [1, 2]}),
        ("n,x\na,1\nSum,3\n", "line 3", {"skip": []}, {"n": ["a", "Sum"], "x": [1, 3]}),
    ],
)
def test_a_message_names_the_place_and_an_option_that_works(read, content, place, option, expected):
    with pytest.raises(ValueError, match=re.escape(place)) as caught:
        read(content)
    ((name, value),) = option.items()
    assert f"{name}={value!r}".replace("'", '"') in str(caught.value).replace("'", '"')
    assert values(read(content, **option)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("\n \n", "empty"),
        ("\ufeff", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d", "neither a workbook nor text"),
        (b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
        ("x,x\n1,2\n", "columns 1 and 2 are both called 'x'.*names="),
        ("x,,z\n1,2,3\n4,5,6\n", "line 2 has '2' in column 2"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line 2 has '2' in column 3"),
        ('x,y\n1,2\n"3,4\n5,6\n', "line 3 opens a quotation mark"),
        ("x;y\n1,5;1\n2,5;1\n3.5;1\n", "line 4.*not a number with a decimal comma"),
        ("d\n2026-02-28\n2026-02-30\n", "line 3.*not a date of the calendar"),
        ("d\n13/01/2026\n01/13/2026\n", "line 3.*day first"),
        ("d\n2026-01-01T10:00Z\n2026-01-01T11:00\n", "line 3.*time zone"),
        ("x,y\n1,2\n3,4\n\nx,y\n5,6\n7,8\n", "line 5"),
        ("x,y\n1,2\n#DIV/0!,4\n5,6\n", "line 3.*#DIV/0!"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(ValueError, match=f"lab.csv.*{message}"):
        read(content)


@pytest.mark.parametrize(
    "cell",
    ["2026-03-25", "2026/3/25", "25.03.2026", "25.03.26", "25/03/2026", "3/25/26", "25-Mar-26",
     "25 March 2026", '"Mar 25, 2026"', "3/25/2026 12:00 AM", "2026-03-25T00:00:00"],
)  # fmt: skip
def test_dates(read, cell):
    assert values(read(f"d,x\n{cell},1\n,2\n"))["d"] == [dt.datetime(2026, 3, 25), None]


def test_times_with_zones_are_given_in_utc(read):
    table = read("t,x\n2026-03-29T01:30+01:00,1\n2026-03-29T03:30+02:00,2\n")
    assert table.t[1] - table.t[0] == pd.Timedelta(hours=1)


@pytest.mark.parametrize("cell", ["", "NA", "n/a", "NaN", "null", "None", "-", "?", "#N/A", "#NV"])
def test_missing_values(read, cell):
    assert values(read(f"x,y\n1,1\n{cell},2\n"))["x"] == [1, None]


def test_words_that_resemble_missing_values_survive(read):
    assert list(read("element,z\nNa,11\nK,19\nNone,0\n").element) == ["Na", "K", "None"]


def test_a_number_can_stand_for_missing(read):
    assert values(read("x\n1\n-999.0\n", missing=[-999])) == {"x": [1, None]}


def test_units_are_kept(read):
    assert read("t,U\n(s),mV\n1,2\n").attrs["units"] == {"t": "s", "U": "mV"}


def test_aligned_columns_may_hold_spaces(read):
    table = read("Galaxy name   d (Mpc)\nNGC 221       0.275\nLMC           0.034\n")
    assert values(table) == {"Galaxy name": ["NGC 221", "LMC"], "d (Mpc)": [0.275, 0.034]}


def test_another_encoding_can_be_named(read):
    assert list(read("имя,x\nа,1\n", "cp1251", encoding="cp1251")) == ["имя", "x"]


@pytest.mark.parametrize("path", sorted(DATASETS.glob("*.csv")), ids=lambda path: path.stem)
def test_the_course_data_read_as_in_pandas(path):
    expected = pd.read_csv(path, parse_dates=["date"] if path.stem == "mauna_loa_co2" else None)
    assert_frame_equal(read_table(path), expected, rtol=1e-15, atol=0)


def test_a_wrong_path_suggests_the_right_one():
    with pytest.raises(FileNotFoundError, match=r"Did you mean 'engel\.csv'"):
        read_table(DATASETS / "engle.csv")


def test_size_limit(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 5)
    with pytest.raises(ValueError, match=r"over .* MB"):
        read("x,y\n1,2\n")


# Rosters and gradebooks


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id;name\n007; NA \n;;\n010;\n", {"id": ["007", "010"], "name": ["NA", ""]}),
        ("id\n007\n\n010\n", {"id": ["007", "010"]}),
        ("Student ID\n007\n010\n", {"Student ID": ["007", "010"]}),
        ("Class list\n\nid\n007\n010\n", {"id": ["007", "010"]}),
        ("Class list\nid\n007\n010\n", {"id": ["007", "010"]}),
        ("Full name\nTest One\nNA\nTest Two\n", {"Full name": ["Test One", "NA", "Test Two"]}),
        ("Class list\n\nname\nTest One\nTest Two\n", {"name": ["Test One", "Test Two"]}),
        ("name\n\nTest One\nTest Two\n", {"name": ["Test One", "Test Two"]}),
        ("name\nStudent 1\nStudent 2\n", {"name": ["Student 1", "Student 2"]}),
        ("name\nO'Test, A\nO'Test, B\n", {"name": ["O'Test, A", "O'Test, B"]}),
        ('name\n"O\'Test, A"\n"Test, B"\n', {"name": ["O'Test, A", "Test, B"]}),
        ("name;id\nTest, A;1\nTest, B;2\n", {"name": ["Test, A", "Test, B"], "id": ["1", "2"]}),
        ("Class,\nname,mail\nA,a@b\nB,\n", {"name": ["A", "B"], "mail": ["a@b", ""]}),
        ("who,mark,note\nA,,\nB,,\n", {"who": ["A", "B"], "mark": ["", ""], "note": ["", ""]}),
        ("Marks,\nwho,mark\nA,\nB,\n", {"who": ["A", "B"], "mark": ["", ""]}),
        ('who,note\nA,"one\n# two"\n', {"who": ["A"], "note": ["one\n# two"]}),
        ("#,name\n1,A\n2,B\n", {"#": ["1", "2"], "name": ["A", "B"]}),
        ("who,mark\n", {"who": [], "mark": []}),
    ],
)
def test_text_is_kept_as_written(read, content, expected):
    assert values(read(content, text=True)) == expected


@pytest.mark.parametrize("students", [1, 3, 500])
def test_canvas_gradebook(read, students):
    table = read(
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework (12),Current Score\n"
        ",,,,,Manual Posting,\n    Points Possible,,,,,10.00,(read only)\n"
        + '"Étudiante, O\'Test",41,007,test,Section 1,,\n'
        * students,
        text=True,
    )
    assert list(table.Student) == ["", "Points Possible"] + ["Étudiante, O'Test"] * students
    assert table["SIS User ID"].iloc[-1] == "007"


def test_to_numbers():
    marks = pd.Series(["7,5", "", "10"], index=list("abc"), name="mark")
    assert to_numbers(marks).equals(pd.Series([7.5, np.nan, 10], index=list("abc")))
    assert to_numbers(pd.Series(["1.234"]))[0] == 1.234
    with pytest.raises(ValueError, match="row b, column 'mark', holds 'ten'"):
        to_numbers(marks.replace("", "ten"))
    with pytest.raises(ValueError, match="decimal="):
        to_numbers(pd.Series(["1,234"]))


# Workbooks


def workbook(tmp_path, **sheets):
    book = openpyxl.Workbook()  # its first sheet stays empty
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "lab.xlsx")
    return tmp_path / "lab.xlsx"


def test_workbook(tmp_path):
    day = dt.datetime(2026, 4, 3)
    rows = [["Title"], [], ["d", "x", "y", "id"], [day, 1.234, "2,5", "007"], [day, 2, 1.125, 8]]
    path = workbook(tmp_path, run=rows)
    expected = {"d": [day, day], "x": [1.234, 2], "y": [2.5, 1.125], "id": ["007", "8"]}
    assert values(read_table(path, text=["id"])) == expected


def test_several_sheets(tmp_path):
    path = workbook(tmp_path, a=[["x"], [1]], b=[["x"], [2]])
    with pytest.raises(ValueError, match=r"\['a', 'b'\].*sheet='a'"):
        read_table(path)
    with pytest.raises(ValueError, match="no sheet 'c'"):
        read_table(path, sheet="c")
    assert values(read_table(path, sheet="b")) == {"x": [2]}


def test_an_error_in_a_workbook_is_named_by_its_row(tmp_path):
    with pytest.raises(ValueError, match="line 4, column 'x', holds '#DIV/0!'"):
        read_table(workbook(tmp_path, a=[[], ["x"], [1], ["#DIV/0!"], [2]]))


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_UNPACKED_BYTES"])
def test_workbook_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(workbooks, limit, 1)
    with pytest.raises(ValueError, match="more than"):
        read_table(workbook(tmp_path, a=[["x"], [1]]))


# Round trips

floats = st.floats(allow_nan=False, allow_infinity=False)
pieces = st.sampled_from(["Zoë", "Größe", "née", "run", " ", ",", ";", "'", '"', "7"])
labels = st.lists(pieces, max_size=5).map(lambda parts: f"q{''.join(parts)}z")


@settings(max_examples=200)
@given(
    rows=st.lists(st.tuples(labels, floats, st.integers(-(10**12), 10**12)), max_size=12),
    dialect=st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ",")]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from(["", "Run 3\n", "# one, two; three\n", "Run 3, group B\n\n"]),
)
def test_round_trip(read, rows, dialect, encoding, line_end, title):
    table = pd.DataFrame([("first", 0.5, 1), *rows], columns=["label", "x", "n"])
    content = title + table.to_csv(
        index=False, sep=dialect[0], decimal=dialect[1], lineterminator="\n"
    )
    assert_frame_equal(read(content.replace("\n", line_end), encoding), table, check_exact=True)


@settings(max_examples=200)
@given(st.text('01,;.\t "#\nax-/', max_size=40), st.booleans())
def test_any_text_gives_a_table_or_a_message(read, content, text):
    try:
        assert read(content, text=text).columns.is_unique
    except ValueError as error:
        assert re.search(r"=|line \d|empty", str(error))


@settings(max_examples=150)
@given(
    cells=st.lists(
        st.sampled_from(
            ["", "1", "1.234", "1,234", "2.5", "2,5", " 3 ", "NA", "-", "True", "inf", "a", "#",
             "# a", "Total", '"4"', '"', "1e5", "1 000", "−1", "9" * 20, "2026-01-02", "1_0"]
        ),
        max_size=4,
    ),
    row=st.sampled_from(
        ["1,2.5,3", "a,1,2.5", "1;2,5;a", "1;2;3", "1 2.5 3", "1\t2.5\t", "2026-01-01,1,2.5"]
    ),
    last=st.booleans(),
    text=st.booleans(),
)  # fmt: skip
def test_the_bulk_path_agrees_with_the_plain_one(read, cells, row, last, text):
    separator = next(character for character in ";\t ," if character in row)
    lines = [separator.join("xyz"), *[row] * 450, separator.join(cells), *[row] * (not last)]

    def outcome():
        try:
            table = read("\n".join(lines), text=text)
        except ValueError as error:
            return str(error)
        return values(table), list(table.dtypes)

    quick = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "parse_in_bulk", lambda *args, **options: None)
        assert quick == outcome()


def test_a_unit_in_every_cell_is_named_as_the_cause(read):
    with pytest.raises(ValueError, match="move that to the column's name"):
        read("n,mass\n1,1.0 g\n2,2.5 g\n3,4.1 g\n")


def test_a_heading_on_two_lines_is_not_misnamed(read):
    with pytest.raises(ValueError, match="header=1 or header=2"):
        read("length,period,\n,trial 1,trial 2\n0.5,1.41,1.42\n1.0,2.01,2.02\n1.5,2.4,2.5\n")
