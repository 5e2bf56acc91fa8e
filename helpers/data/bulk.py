"""A quick way through long, regular files: once the layout is known, pandas parses the rest."""

import re
import warnings
from io import BytesIO

import numpy as np
import pandas as pd

from helpers.data.cells import MISSING, is_total
from helpers.data.layout import Layout
from helpers.data.splitting import ONE_COLUMN, SPACES, WIDE_SPACES


def parse_in_bulk(
    content: str, layout: Layout, separator: str, kinds: list[str], decimal: str, missing: set[str]
) -> list[np.ndarray | tuple[list[str], np.ndarray]] | None:
    """Each column as numbers, or else as its different cells and which of them each row holds.

    Gives up on anything that pandas might read differently from the careful reader.
    """
    text = content.split("\n", layout.body[0].line - 1)[-1]
    end = text.find("\n", len(text.rstrip(separator + " \n")))  # spreadsheets pad the end
    body = text[: end if end > 0 else None].encode("utf-8")
    if b"#" in body and b'"' not in body:
        body = re.sub(rb"\n# .*", b"", body)
    spaced = separator in (SPACES, WIDE_SPACES, ONE_COLUMN)
    if (spaced and set(kinds) != {"numbers"}) or (b"#" in body and b"\n#" in body):
        return None

    positions = range(len(layout.body[0].cells))
    numbers_at = {i for i, kind in zip(layout.names, kinds, strict=True) if kind == "numbers"}
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        table = pd.read_csv(
            BytesIO(body),
            sep=r"\s+" if spaced else separator,
            decimal=decimal,
            header=None,
            skipinitialspace=b" " in body,
            dtype={i: object for i in positions if i not in numbers_at},
            keep_default_na=False,
            na_values={i: [*MISSING, *missing] for i in numbers_at},
        )
    if table.shape[1] != len(positions) or any(table[i].dtype.kind not in "if" for i in numbers_at):
        return None

    numbers = {i: table[i].to_numpy() for i in numbers_at}
    blank, coded = {i: np.isnan(numbers[i]) for i in numbers_at}, {}
    for i in set(positions) - numbers_at:
        codes, raw = pd.factorize(table[i].to_numpy(), use_na_sentinel=False)
        cells = list(map(str.strip, raw))
        has_comment = i == 0 and b"#" in body and any(cell[:1] == "#" for cell in cells)
        if has_comment or is_total(cells[codes[-1]]) or (i not in layout.names and any(cells)):
            return None
        coded[i], blank[i] = (cells, codes), (np.array(cells, dtype=object) == "")[codes]

    # pandas fills a short row with blanks, so where the last cell is blank, count the separators.
    if blank[max(layout.names)].any():
        if spaced or np.all(list(blank.values()), axis=0).any():
            return None
        quoted = sum(np.take([c.count(separator) for c in t], at).sum() for t, at in coded.values())
        if body.count(separator.encode()) - quoted != len(table) * (len(positions) - 1):
            return None
    return [numbers[i] if i in numbers else coded[i] for i in layout.names]
