"""How numbers, dates, units and missing values are spelt in the cells of a table."""

import re


class StoredNumber(str):
    """A number that a workbook holds as a number, so that its point is surely a decimal point."""


# In a column of words, "None", "Na" and "-" may well be meant, so fewer spellings count there.
MISSING_TEXT = frozenset(["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "#NV"])
_WORDS = ["na", "n/a", "n.a.", "k.A.", "n.d.", "nan", "-nan", "NaT", "null", "none", "missing"]
MISSING = MISSING_TEXT.union(
    ["-", "--", "---", "–", "—", "?", ".", "<NA>"],
    (case(word) for word in _WORDS for case in (str, str.lower, str.upper, str.capitalize)),
)
_EXPONENT = r"[eE][-+−]?[0-9]+|[dD][-+][0-9]+| ?[×x·*] ?10(?:\^[-+−]?[0-9]+|⁻?[⁰¹²³⁴-⁹]+)"


def _number(mark: str, thousands: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{thousands} '’\u202f\u2009][0-9]{{3}})+(?:[{mark}][0-9]*)?"
    plain = rf"(?:[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:{_EXPONENT})?"
    return rf"[-+−–]?(?:{plain}|{grouped}|(?i:inf(?:inity)?))"


# For each decimal mark, what a number looks like.
NUMBER = {".": re.compile(_number(".", ",")), ",": re.compile(_number(",", "."))}
_NUMBER = f"{_number('.', ',')}|{_number(',', '.')}"
is_number = re.compile(_NUMBER).fullmatch
with_error = re.compile(rf"({_NUMBER}) ?(?:±|\+/?-) ?({_NUMBER})").fullmatch
in_percent = re.compile(rf"({_NUMBER}) ?%").fullmatch
_is_clock_time = re.compile(r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: [AP]M)?").fullmatch
is_total = re.compile(
    r"(?i)((grand )?totals?|sum|mean|average|summe|gesamt|mittelwert|moyenne|somme):?"
).fullmatch

_SYMBOL = (
    r"(?:[pnµμumcdhkMG]?(?:m|g|s|A|K|mol|Hz|N|Pa|J|W|C|V|F|Ω|[Oo]hms?|T|H|[lL]|eV|pc|rad|bar|yr|Bq|Jy)"
    r"|(?i:(?:second|minute|hour|volt|amp|ampere|degree|meter|metre|newton)s?)|Torr|mas|arcsec|Å"
    r"|min|h|d|sec|days?|years?|(?:[dD]eg ?|°)[CF]?|%|ppm|mag|dex|dB|rpm|counts?|pcs|in|ft|lb"
    r"|USD|EUR|[$€£])(?:\^?-?[0-9]|[⁻²³¹]+)?"
)
_UNIT = rf"(?:1/)?{_SYMBOL}(?:[ /*·.]{_SYMBOL}){{0,4}}"
is_unit = re.compile(
    rf"{_UNIT}|\(.+\)|\[.+\]|(?i:units?|[ymdhs]{{1,4}}(?:[-/.: ][ymdhs]{{1,4}})+)"
).fullmatch

# Meant as a number, but with something attached: "9.2 V", "<0.1", "(12.5)", "12.5-".
_DIGITS = r"[-+−]?\d[\d.,]{0,30}"
is_dressed_number = re.compile(
    rf"(?:[<>≤≥≈~$€£]|ca\.) ?{_DIGITS}|\({_DIGITS}\)|[-+−]?\d+[.,]\d+ ?[^\W\d]{{1,8}}"
    rf"|{_DIGITS}(?: {_UNIT}|[-$€£*]|°[CF]?)?"
).fullmatch

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<m>(?:{'|'.join(MONTHS)})[a-z]{{0,6}})\.?"
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?P<half>[AP]M)?"
    r" ?(?P<zone>Z|UTC|[-+]\d\d(?::?\d\d)?)?)?"
)
# Groups a and b are the day and the month, in an order that the cell alone does not tell.
_DATES = [
    re.compile(shape + _TIME, re.IGNORECASE | re.ASCII)
    for shape in (
        r"(?P<y>\d{4})([-/.])(?P<m>\d\d?)\2(?P<d>\d\d?)",
        r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4}|(?<=\d\d\.\d\d\.)\d\d)",
        r"(?P<a>\d\d?)([-/])(?P<b>\d\d?)\2(?P<y>\d{4}|\d\d)",
        rf"(?P<d>\d\d?)\.?[- ]{_MONTH}[- ](?P<y>\d{{4}}|\d\d)",
        rf"{_MONTH} (?P<d>\d\d?),? (?P<y>\d{{4}})",
    )
]


def date_parts(cell: str) -> re.Match[str] | None:
    return next(filter(None, (shape.fullmatch(cell) for shape in _DATES)), None)


def is_value(cell: str) -> bool:
    """Whether the cell holds a measurement, a date or a time, as against a name."""
    is_reading = is_number(cell) or with_error(cell) or in_percent(cell)
    return bool(is_reading or date_parts(cell) or _is_clock_time(cell))
