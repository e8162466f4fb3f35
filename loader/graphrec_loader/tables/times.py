"""Times in any usual spelling, as seconds since 1970."""

import time
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from graphrec_loader.tables.table import Table

DAY = 86_400
NO_DATE = -1e18
"""In place of seconds, for text that is no date."""
_DAY_OR_MONTH_FIRST = r"^(\d{1,2})([/.-])(\d{1,2})[/.-]\d{2}"
_SPREADSHEET_1970, _SPREADSHEET_DAYS = 25_569, (33_000, 55_000)
_HOW_TO_WRITE = "Write dates as 2024-03-01."
NOT_A_DATE = "is not a date such as 2024-03-01."


def latest_possible_time() -> int:
    """A day from now: local times that name no zone are read as UTC, and so can be ahead of the clock."""
    return int(time.time()) + DAY


def read_times(table: Table, column: str) -> pd.Series:
    """When things happened, as `read_dates` gives it, with -1 where that cannot be true."""
    seconds = read_dates(table, column)
    return seconds.mask(((seconds < 0) & (seconds != NO_DATE)) | (seconds > latest_possible_time()), -1)


def optional_times(table: Table, column: str) -> pd.Series:
    """As `read_times`, for times that can be done without: a cell that is no date is noted, and gives NaN."""
    seconds = read_times(table, column)
    table.tolerate(seconds == NO_DATE, column, NOT_A_DATE)
    return seconds.mask(seconds == NO_DATE)


def read_dates(table: Table, column: str) -> pd.Series:
    """Whole seconds as floats, in the past or the future; NaN where none is given (as by 0), or NO_DATE."""
    seconds = table.maybe_numbers(column)
    written = table.where(seconds.isna())
    if len(written) < len(table):
        seconds = _from_numbers(seconds)
    written = written.where(~written.is_missing(column))
    if len(written):
        seconds.loc[written.cells.index] = _from_text(written, column)
    return np.floor(seconds).mask(seconds == 0)


def spreadsheet_years(numbers: pd.Series) -> pd.Series:
    """The year of each date that was saved as a spreadsheet's day number. A shorter number may be a typo."""
    days = numbers.where(numbers.between(10_000, _SPREADSHEET_DAYS[1])) - _SPREADSHEET_1970
    return pd.to_datetime(days, unit="D").dt.year.astype("Int64")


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
    # The parser would complete "May", "4:30" or "now" from today's date.
    texts = texts[texts.str.contains(r"\d{4}|\d\W+\w+\W+\d") & (texts.str.len() < 64)]
    seconds = _parse(texts, "ISO8601")
    if len(rest := texts[seconds.isna()]):
        day_first = _is_day_first(table.where(table.cells.index.isin(rest.index)), column)
        with warnings.catch_warnings(action="ignore"):
            guess = guess_datetime_format(rest.iloc[0], dayfirst=day_first)
            for spelling in (guess or "mixed", "mixed"):
                seconds = seconds.fillna(_parse(texts[seconds.isna()], spelling, day_first))
    return seconds.reindex(table.cells.index).fillna(NO_DATE)


def _is_day_first(table: Table, column: str) -> bool:
    dates = table.raw(column).str.replace(r"[ T].*", "", regex=True)
    parts = dates.drop_duplicates().str.extract(_DAY_OR_MONTH_FIRST).dropna()
    days = parts[[0, 2]].astype(int)
    parts = parts[days.min(axis=1).between(1, 12) & (days.max(axis=1) <= 31)]  # The others are no dates.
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
