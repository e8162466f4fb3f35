"""A service's log of plays, finishes, likes, dislikes and ratings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from graphrec_loader.assemble import outside_stars
from graphrec_loader.dataset import EVENT_KINDS, MOST_PLAYS, STARS, Event
from graphrec_loader.errors import InputError
from graphrec_loader.tables.headers import RATINGS, VIEWING, with_chosen_headers
from graphrec_loader.tables.layout import Columns, header_key, quote
from graphrec_loader.tables.sources import Source, table_parts
from graphrec_loader.tables.table import Table
from graphrec_loader.tables.times import read_times
from graphrec_loader.wording import count

IGNORE = "ignore"
MOST_NAMED_ROWS = 10
_COLUMNS = Columns(
    {name: RATINGS.headers[name] for name in ("userId", "movieId")}
    | {"timestamp": [*RATINGS.headers["timestamp"], "playedAt", "viewedAt", "startTime", "startedAt"]}
    | VIEWING
    | {"duration": ["duration", "length"], "rating": ["rating", "stars"]},
    required=("userId", "movieId"),
)
_COUNTED = ("plays", "position", "duration")
_WORDS = {kind: kind for kind in EVENT_KINDS} | {
    word: kind
    for kind, words in {
        "play": "played start started view viewed watch watched seen",
        "finish": "finished complete completed",
        "like": "liked",
        "dislike": "disliked",
        "rate": "rated rating",
    }.items()
    for word in words.split()
}


@dataclass(frozen=True)
class Log:
    """`events` has a column for each field of `Event`. `skipped` rows were bad or ignored, as `notes` say."""

    events: pd.DataFrame
    skipped: int
    notes: list[str]

    def batches(self, size: int) -> Iterator[list[Event]]:
        """About `size` events at a time. A user's events come together, in the order of the file."""
        users = pd.factorize(self.events["user_id"])[0]
        order = np.argsort(users, kind="stable")
        starts = np.unique(np.searchsorted(users[order], users[order[::size]]))
        for rows in np.split(order, starts[1:]):
            batch = self.events.iloc[rows]
            columns = (batch[name].to_numpy(object, na_value=None).tolist() for name in Event._fields)
            yield list(map(Event._make, zip(*columns, strict=True)))


def read_events(
    source: Source,
    *,
    columns: Mapping[str, str] | None = None,
    words: Mapping[str, str] | None = None,
    earlier_scale: str | None = None,
) -> Log:
    """Read a log. Bad rows are named and left out, unless they are the majority: then the file is misread.

    `columns` maps "user", "item", "time", "event", "progress", "percent", "position", "duration", "plays" and
    "rating" to unusual headers. `words` maps the log's own words for events to graphrec's, or to "ignore".
    `earlier_scale` is that of the ratings which these events will join.
    """
    kinds = _WORDS | {word.strip().lower(): kind for word, kind in (words or {}).items()}
    if unknown := set(kinds.values()) - {*EVENT_KINDS, IGNORE}:
        raise InputError(
            f'There is no event "{min(unknown)}". Choose from {", ".join(EVENT_KINDS)}, {IGNORE}.'
        )
    tables, named, bad, rows = [], list[str](), 0, 0
    for part in table_parts(source, with_chosen_headers(_COLUMNS, columns or {}), "events"):
        part = part if "position" in part else part.without(["duration"])
        events, faults = _checked(part, kinds)
        if events["rating"].notna().any():
            _refuse_unclear_scale(part, earlier_scale)
        named += [str(part.error(*fault)) for fault in faults[: MOST_NAMED_ROWS - len(named)].items()]
        tables.append(events[(events["kind"] != IGNORE) & ~events.index.isin(faults.index)])
        bad, rows = bad + len(faults), rows + len(part)
    if 2 * bad > rows:
        raise InputError("\n".join([*named, f"Bad rows: {bad:,} of {rows:,}. Nothing was loaded."]))
    events = pd.concat(tables, ignore_index=True)
    if events.empty:
        raise InputError(f"{part.source} holds no events.")
    notes = part.notes
    if bad:
        notes.append("\n  ".join([f"Left out {count(bad, 'bad row')}:", *named, *["…"] * (bad > len(named))]))
    return Log(events, rows - len(events), notes)


def _refuse_unclear_scale(part: Table, earlier_scale: str | None) -> None:
    if earlier_scale not in (None, STARS) and header_key(part.headers["rating"]) != "stars":
        raise InputError(
            f"The graph's ratings came on the scale {earlier_scale}, and an event's rating is in stars. "
            f"If those in {part.source} are, head their column `stars`. Otherwise load them with "
            f"`graphrec load ratings --scale {earlier_scale}`, and the events with --column rating=."
        )


def _checked(part: Table, kinds: Mapping[str, str]) -> tuple[pd.DataFrame, pd.Series]:
    """The rows as events, and by line the first fault of each bad one."""
    if "position" in part and not any(name in part for name in ("duration", "progress", "percent")):
        raise InputError(
            f"{part.source} says how long people watched, but not how long the films are. Add a column "
            '"duration" in the same unit, or "progress"; or give --column position= to ignore it.'
        )
    part = _without_percent_signs(part)
    names = ["progress", "percent", "plays", "rating", *["position", "duration"] * ("position" in part)]
    numbers = {name: part.maybe_numbers(name, whole=name in _COUNTED) for name in names}
    progress, percent, plays, stars = map(numbers.__getitem__, names[:4])
    watched = part.maybe_numbers("position", whole=True) / part.maybe_numbers("duration", whole=True)
    word = part.raw("event").str.lower()
    kind = word.map(kinds).astype("str").mask(word == "", "play")
    # Many logs write 0 where there is no rating.
    stars = stars.mask((stars == 0) & (kind != "rate"))
    kind = kind.mask(stars.notna() & kind.notna() & (kind != IGNORE), "rate").mask(
        (plays == 0) & stars.isna() & (kind == "play"), IGNORE
    )
    seconds = read_times(part, "timestamp")
    checks = [
        *((part.raw(name) == "", name, "is blank.") for name in ("userId", "movieId")),
        (kind.isna(), "event", f"is none of {', '.join(EVENT_KINDS)}. Map it with --event WORD=EVENT."),
        *(
            (values.isna() & ~part.is_missing(name), name, "is not a number.")
            for name, values in numbers.items()
        ),
        ((progress < 0) | (progress > 1), "progress", "is not from 0 to 1. See --column percent=HEADER."),
        ((percent < 0) | (percent > 100), "percent", "is not from 0 to 100."),
        ((watched < 0) | (watched > 2), "position", "does not fit the duration. Give both in one unit."),
        ((plays < 0) | (plays > MOST_PLAYS) | (plays % 1 > 0), "plays", "is not a count."),
        ((kind == "rate") & outside_stars(stars), "rating", "is not from 0.5 to 5 stars."),
        (seconds < 0, "timestamp", "is not a time between 1970 and now."),
    ]
    faults = pd.concat(
        [
            f"{name} " + part.raw(name)[is_bad].map(quote).astype("str") + f" {fault}"
            for is_bad, name, fault in checks
        ]
    )
    faults = faults[~faults.index.duplicated() & (kind[faults.index] != IGNORE).to_numpy()].sort_index()
    named = part.where((part.raw("userId") != "") & (part.raw("movieId") != ""))
    events = {
        "user_id": named.ids("userId"),
        "movie_id": named.ids("movieId"),
        "kind": kind,
        "timestamp": seconds.astype("Int64"),
        "progress": progress.fillna(percent / 100).fillna(watched.clip(0, 1)),
        "plays": plays.clip(0, MOST_PLAYS).round().astype("Int64"),
        "rating": stars,
    }
    return pd.DataFrame(events, part.cells.index), faults


def _without_percent_signs(part: Table) -> Table:
    """A progress of "4%" is a percent of 4."""
    has_sign = part.raw("progress").str.endswith("%")
    percent = part.raw("percent").mask(has_sign, part.raw("progress")).str.rstrip(" %")
    cells = part.cells.assign(percent=percent, progress=part.raw("progress").mask(has_sign, ""))
    return replace(part, cells=cells)
