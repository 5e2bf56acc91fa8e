"""A quick way through long, regular files: once the layout is known, pandas parses the rest."""

import re
from io import BytesIO

import pandas as pd

from helpers.data.cells import MISSING
from helpers.data.layout import Layout


def parse_in_bulk(
    content: str, layout: Layout, separator: str, numeric: set[int], decimal: str, missing: set[str]
) -> pd.DataFrame | None:
    """Numbers in the `numeric` columns, and categories in the rest.

    Gives up on anything that pandas might read differently from the careful reader.
    """
    text = content.split("\n", layout.body[0].line - 1)[-1]
    end = text.find("\n", len(text.rstrip(separator + " \n")))  # spreadsheets pad the end
    body = text[: end if end > 0 else None].encode("utf-8")
    if b"#" in body and b'"' not in body:
        body = re.sub(rb"\n# .*", b"", body)
    spaced = not separator.strip(" ")
    others = set(range(len(layout.body[0].cells))) - numeric
    if (spaced and others) or (b"#" in body and re.search(rb'\n[\s"]*#', body)):
        return None
    table = pd.read_csv(
        BytesIO(body),
        sep=r"\s+" if spaced else separator,
        decimal=decimal,
        header=None,
        skipinitialspace=b" " in body,
        low_memory=False,
        dtype=dict.fromkeys(others, object),
        keep_default_na=False,
        na_values={i: [*MISSING, *missing] for i in numeric},
    )
    if set(table) != numeric | others or any(table[i].dtype.kind not in "if" for i in numeric):
        return None
    table = table.astype(dict.fromkeys(others, "category"))
    blank = table.isna() | table.eq("")
    # pandas fills a short row with blanks, so where the last cell is blank, count the separators.
    if blank[max(layout.names)].any():
        cells = re.sub(rb'"[^"]*"', b"", body).count(separator.encode()) + len(table)
        if spaced or cells != table.size or blank.all(axis="columns").any():
            return None
    return table if blank.drop(columns=list(layout.names)).all(axis=None) else None
