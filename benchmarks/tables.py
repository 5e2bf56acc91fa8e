"""Reading a table: read_table with no options, beside pandas told the right ones."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import Timing, race
from helpers import read_table


def measurements(n: int) -> pd.DataFrame:
    rng = np.random.default_rng(n)
    return pd.DataFrame(
        {
            "run": np.arange(n),
            "t": rng.uniform(0, 100, n).round(4),
            "v": rng.normal(size=n).round(6),
        }
    )


def rows() -> Iterator[Timing]:
    large = measurements(10**6)
    labelled = large.assign(
        site=np.resize(["Köln", "Zürich", "Genève"], len(large)),
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(large.run // 1000, "D"),
    )
    german = {"sep": ";", "decimal": ",", "encoding": "cp1252"}
    cases = [
        ("CSV, 30 rows", measurements(30), {}, {}),
        ("CSV, 10⁶ rows", large, {}, {}),
        ("German CSV with text and dates, 10⁶ rows", labelled, german, {"parse_dates": ["day"]}),
    ]
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for work, table, dialect, options in cases:
            table.to_csv(path, index=False, **dialect)
            peer = partial(pd.read_csv, path, **dialect, **options)
            pd.testing.assert_frame_equal(read_table(path), peer())
            yield race(work, partial(read_table, path), {"pandas.read_csv": peer}, rounds=3)

        path = Path(folder, "table.xlsx")
        measurements(10**4).to_excel(path, index=False)
        peers = {
            f"pandas.read_excel ({engine})": partial(pd.read_excel, path, engine=engine)
            for engine in ("calamine", "openpyxl")
        }
        yield race("Excel, 10⁴ rows", partial(read_table, path), peers, rounds=3)
