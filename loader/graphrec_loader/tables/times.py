"""Times in any usual spelling, as seconds since 1970."""

import time
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from graphrec_loader.tables.table import Table

DAY = 86_400
_DAY_OR_MONTH_FIRST = r"^(\d{1,2})([/.-])(\d{1,2})[/.-]\d{2}"
_SPREADSHEET_1970, _SPREADSHEET_DAYS = 25_569, (33_000, 55_000)
_HOW_TO_WRITE = "Write dates as 2024-03-01."


def latest_possible_time() -> int:
    """A day from now: local times that name no zone are read as UTC, and so can be ahead of the clock."""
    return int(time.time()) + DAY


def read_times(table: Table, column: str) -> pd.Series:
    """When things happened, as `read_dates` gives it, with -1 where that cannot be true."""
    seconds = read_dates(table, column)
    return seconds.mask((seconds < 0) | (seconds > latest_possible_time()), -1)


def read_dates(table: Table, column: str) -> pd.Series:
    """Whole seconds as floats, in the past or the future, and NaN where none is given (as by 0)."""
    seconds = table.maybe_numbers(column)
    written = table.where(seconds.isna())
    if len(written) < len(table):
        seconds = _from_numbers(seconds)
    written = written.where(~written.is_missing(column))
    if len(written):
        seconds.loc[written.cells.index] = _from_text(written, column)
    return np.floor(seconds).mask(seconds == 0)


def known_times(seconds: pd.Series) -> pd.Series:
    """The result of `read_times` as Int64, with NA for whatever is unknown or absurd."""
    return seconds.mask(seconds < 0).astype("Int64")


def _from_numbers(numbers: pd.Series) -> pd.Series:
    low, high = numbers.min(), numbers.max()
    if _SPREADSHEET_DAYS[0] <= low and high <= _SPREADSHEET_DAYS[1]:
        return ((numbers - _SPREADSHEET_1970) * DAY).round()
    for digits, spelling in ((8, "%Y%m%d"), (14, "%Y%m%d%H%M%S")):
        if 1970 * 10 ** (digits - 4) < low and high < 2100 * 10 ** (digits - 4):
            dates = _parse(numbers.round().astype("Int64").astype("str"), spelling)
            if dates.count() == numbers.count():
                return dates
    for _ in ("milliseconds", "microseconds", "nanoseconds"):
        if high >= 1e11:
            numbers, high = numbers.mask(numbers >= 1e11, numbers / 1000), high / 1000
    return numbers


def _from_text(table: Table, column: str) -> pd.Series:
    texts = table.raw(column).str.lstrip("'")
    not_a_date = f"is not a date or a time. {_HOW_TO_WRITE}"
    # The parser would complete "May", "4:30" or "now" from today's date.
    whole = texts.str.contains(r"\d{4}|\d\W+\w+\W+\d") & (texts.str.len() < 64)
    table.refuse(~whole, column, not_a_date)
    seconds = _parse(texts, "ISO8601")
    rest = table.where(seconds.isna())
    if len(rest):
        day_first = _is_day_first(rest, column)
        with warnings.catch_warnings(action="ignore"):
            guess = guess_datetime_format(texts[seconds.isna()].iloc[0], dayfirst=day_first)
            for spelling in (guess or "mixed", "mixed"):
                seconds = seconds.fillna(_parse(texts[seconds.isna()], spelling, day_first))
    table.refuse(seconds.isna(), column, not_a_date)
    return seconds


def _is_day_first(table: Table, column: str) -> bool:
    dates = table.raw(column).str.replace(r"[ T].*", "", regex=True)
    parts = dates.drop_duplicates().str.extract(_DAY_OR_MONTH_FIRST).dropna()
    first, second = parts[0].astype(int), parts[2].astype(int)
    day_first = bool((first > 12).any() or (parts[1] == ".").any())
    if day_first and (second > 12).any():
        table.refuse(dates.index == (second > 12).idxmax(), column, f"has its month first. {_HOW_TO_WRITE}")
    if not day_first and not (second > 12).any() and (first != second).any():
        unclear = dates.index == (first != second).idxmax()
        table.refuse(unclear, column, f"is ambiguous: the day or the month may be first. {_HOW_TO_WRITE}")
    return day_first


def _parse(texts: pd.Series, spelling: str, day_first: bool = False) -> pd.Series:
    dates = pd.to_datetime(texts, format=spelling, dayfirst=day_first, utc=True, errors="coerce")
    return dates.dt.as_unit("s").astype("int64").astype("float64").mask(dates.isna())
