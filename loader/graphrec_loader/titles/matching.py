"""Finds movies by what people type, and by what other services export."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from graphrec_loader.films import Film, bare_number, films_of, values
from graphrec_loader.titles.likeness import Likeness, SimilarTitles
from graphrec_loader.titles.parsing import parse_title, plain_words
from graphrec_loader.titles.spellings import Fit, Spellings

if TYPE_CHECKING:
    import pandas as pd

MAX_TEXT = 300
SUGGESTIONS = 10
MOST_CANDIDATES = 5
CLEAR_LEAD = 10
"""How many times as popular as its namesakes a film must be, to be the one that people mean."""
BARELY_KNOWN, WELL_KNOWN = 0.002, 0.1
"""As popularities, which run from 0 to 1."""
_SEVERAL = "several movies fit"
_MISTYPED_THE = re.compile(r"\b(?:teh|hte)\b")
# By the years between two films, None if one has no year: the least alike that their titles may be.
_TAKEN_UP_TO: dict[int | None, Likeness] = {0: Likeness.SHORTENED, None: Likeness.SAME_SUBTITLE}
_PROBABLE_UP_TO: dict[int | None, Likeness] = {
    0: Likeness.DOUBTFUL,
    1: Likeness.SAME_SUBTITLE,
    None: Likeness.SHORTENED,
}
_BARE_YEAR = re.compile(r"(.+?),? ((?:18|19|20)\d\d)")
_IMDB_ID = re.compile(r"(?:\S*imdb\.com/\S*?)?(tt\d{5,})(?:/\S*)?")


@dataclass(frozen=True)
class Match:
    """One `movie_id`; or None, with the `reason` and any `candidates` (movie ids, the likeliest first).

    `near` says that the movie's title or year is not quite the one asked for. `probable` says that the first
    candidate is likely, though not sure enough to be taken.
    """

    movie_id: str | None = None
    candidates: tuple[str, ...] = ()
    reason: str = ""
    near: bool = False
    probable: bool = False

    @property
    def ambiguous(self) -> bool:
        """Whether the candidates all fit, rather than only resemble what was asked for."""
        return self.reason == _SEVERAL


class _Row(NamedTuple):
    """An imported row, parsed. `names` has its title as written and without a year, or is empty."""

    names: tuple[str, ...]
    other_titles: tuple[str, ...]
    year: int | None
    imdb: str | None
    tmdb: str | None

    @classmethod
    def of(
        cls, title: str | None, year: int | None, imdb: str | None, tmdb: str | None, others: Sequence[str]
    ) -> _Row:
        ids = bare_number(imdb), bare_number(tmdb)
        if not isinstance(title, str) or not title.strip():
            return cls((), (), None, *ids)
        parsed = parse_title(title)
        year = int(bare_number(year) or 0) or parsed.year
        return cls((title, parsed.title), (*others, *parsed.other_titles), year, *ids)


class TitleIndex:
    """An index over movieId and title, and any of year, otherTitles, imdbId, tmdbId, popularity and sameAs.

    Copies of a film count as one, and resolve to the id in their `sameAs`.
    """

    def __init__(self, movies: pd.DataFrame) -> None:
        self._movies = movies

    def search(self, text: str, limit: int = 10) -> list[str]:
        """Movie ids for a text that may be unfinished or misspelt, the best first."""
        text = text.strip()[:MAX_TEXT]
        found = dict.fromkeys(self._ranked(self._by_explicit_id(text) or ()))
        for group in self._searches(text, enough=found):
            found |= dict.fromkeys(self._ranked(group))
            if len(found) >= limit:
                break
        return list(found)[: max(limit, 0)]

    def resolve(self, text: str, *, strict: bool = False) -> Match:
        """The one movie that a person means by a title, a title and year, or an id.

        `strict` is for a film that may be missing: "1917" is then not id 1917, nor "Babel" a typo for "Babe".
        """
        text = text.strip()
        if (identified := self._by_explicit_id(text)) is not None:
            return self._one_of(identified, "no movie has that id")
        readings = _readings(text[:MAX_TEXT])
        named = next(filter(None, (self._named(words, year) for words, year in readings)), [])
        if text in self._positions:
            if strict:
                return self._one_of(named) if named else self._only_suggested(text)
            headed = [at for at, film in enumerate(self._films) if film.title.startswith(f"{text}: ")]
            named = [*(named or headed), self._positions[text]]
        implied = (self._implied(words, year, typos=not strict) for words, year in readings)
        named = named or next(filter(None, implied), [])
        return self._one_of(named) if named else self._only_suggested(text)

    def match(
        self,
        title: str | None,
        year: int | None,
        imdb_id: str | None = None,
        tmdb_id: str | None = None,
        *,
        other_titles: Sequence[str] = (),
    ) -> Match:
        """The movie that an imported row stands for: by id, else by its title or a near one, and its year."""
        row = _Row.of(title, year, imdb_id, tmdb_id, other_titles)
        match = self._match_exactly(row)
        if not (match.movie_id or match.ambiguous) and row.names:
            match = self._match_nearly(row.names[-1][:MAX_TEXT], row.year, row.imdb, row.tmdb)
        return self._with_leader(match) if match.ambiguous else match

    def match_exactly(
        self,
        title: str | None,
        year: int | None,
        imdb_id: str | None = None,
        tmdb_id: str | None = None,
        *,
        other_titles: Sequence[str] = (),
    ) -> Match:
        """As `match`, but by the very title or one of its parts, and never by which film is more popular."""
        return self._match_exactly(_Row.of(title, year, imdb_id, tmdb_id, other_titles))

    def _match_exactly(self, row: _Row) -> Match:
        names, other_titles, year, imdb, tmdb = row
        if identified := self._by_outside_id.get(("imdb", imdb)) or self._by_outside_id.get(("tmdb", tmdb)):
            return self._one_of(identified)
        if not names:
            return Match(reason="no movie in the catalogue has that id")
        fits: dict[int, Fit] = {}
        for name in other_titles:
            found = self._spellings.equal(plain_words(name))
            fits |= {at: Fit.OTHER_TITLE for at, fit in found.items() if fit < Fit.PART}
        for name in set(names):
            for at, fit in self._spellings.equal(plain_words(name)).items():
                fits[at] = min(fit, fits.get(at, fit))
        possible = {at: fit for at, fit in fits.items() if not _contradicts(self._films[at], imdb, tmdb)}
        chosen = self._of_year(possible, year)
        near = any(fits[at] == Fit.PART or self._years_from(at, year) != 0 for at in chosen)
        return replace(self._one_of(chosen), near=near)

    def _match_nearly(self, title: str, year: int | None, imdb: str | None, tmdb: str | None) -> Match:
        """A remake keeps the title and a sequel keeps most of it, so a near title needs the very year."""
        alike = self._similar.to(title, among=lambda at: (self._years_from(at, year) or 0) <= 1)
        for at, fit in self._spellings.equal(plain_words(title)).items():
            if fit < Fit.PART:
                alike[at] = Likeness.ONE_WORD_OFF if fit == Fit.TITLE_BUT_FOR_ARTICLE else Likeness.RESPELT

        def within(limits: dict[int | None, Likeness]) -> dict[int, int]:
            return {at: x for at, x in alike.items() if x <= limits.get(self._years_from(at, year), -1)}

        taken = {
            at: x for at, x in within(_TAKEN_UP_TO).items() if not _contradicts(self._films[at], imdb, tmdb)
        }
        if taken:
            return replace(self._one_of(_closest(taken)), near=True)
        # A catalogue's link to IMDb or TMDB may be out of date, so another id does not rule a film out here.
        likely = self._ranked(_closest(within(_PROBABLE_UP_TO)))
        others = sorted(alike, key=lambda at: (alike[at], self._order[at]))
        candidates = tuple(dict.fromkeys([*likely, *(self._ids[at] for at in others)]))
        if candidates:
            return Match(None, candidates, "the title, year or id differs", probable=len(likely) == 1)
        if year and self.latest_year and year > self.latest_year:
            return Match(reason=f"newer than the catalogue, which ends in {self.latest_year}")
        return Match(reason="not in the catalogue under this or a similar title")

    def _with_leader(self, match: Match) -> Match:
        """Of several films that fit, the one that nearly everybody means."""
        places = [self._positions[movie_id] for movie_id in match.candidates]
        first, *others = (self._popularity[at] for at in places)
        leads = first > CLEAR_LEAD * max(sum(others), BARELY_KNOWN)
        # Namesakes of other years are remakes. Those of one year are mostly stray copies.
        if len({self._films[at].year for at in places}) > 1:
            return replace(match, probable=leads)
        return (
            Match(match.candidates[0], near=True) if leads else replace(match, probable=first > sum(others))
        )

    def _years_from(self, at: int, year: int | None) -> int | None:
        listed = self._films[at].year
        return abs(listed - year) if listed and year else None

    def why_not(self, match: Match) -> str | None:
        """A failed match's reason, with the movies to choose from."""
        listed = ", ".join(f"{self.label(id)} id:{id}" for id in match.candidates[:MOST_CANDIDATES])
        return f"{match.reason}: {listed}" if listed else match.reason or None

    def label(self, movie_id: str) -> str:
        """A movie as messages name it: "The Matrix (1999)"."""
        film = self._films[self._positions[movie_id]]
        return (film.title or f"movie {movie_id}") + (f" ({film.year})" if film.year else "")

    @cached_property
    def latest_year(self) -> int | None:
        return max((film.year for film in self._films if film.year), default=None)

    def _only_suggested(self, text: str) -> Match:
        return Match(None, tuple(self.search(text, SUGGESTIONS)), "no movie has exactly that title")

    def _searches(self, text: str, enough: dict[str, None]) -> Iterator[Iterable[int]]:
        """Groups of films, each a worse fit than the one before. Typos are tried only if few are found."""
        spellings, readings = self._spellings, _readings(text)
        for words, year in readings:
            named = [at for at, fit in spellings.equal(words).items() if fit < Fit.OTHER_TITLE]
            named += self._similar.respelt(words)
            yield self._dated([*named, *self._far_better_known(words, named)], year)
        for look_up in (spellings.starting, spellings.containing):
            for words, year in readings:
                yield self._dated(look_up(words), year)
        # Whoever types a number, such as 1917, means a title, and not the unrelated film with that id.
        if text in self._positions and not text.isdigit():
            yield [self._positions[text]]
        for words, year in readings if len(enough) < 3 else ():
            near = spellings.near(words)
            for typos in sorted(set(near.values())):
                yield self._dated([at for at in near if near[at] == typos], year)
            yield self._dated(spellings.containing(words, typos=True), year)
        if not enough and readings and readings[-1][1]:
            yield from self._searches(readings[-1][0], enough)

    def _far_better_known(self, words: str, named: list[int]) -> list[int]:
        """ "lord of the rings" is the whole title of a cartoon, but most people mean the series."""
        if not named:
            return []
        least = max(WELL_KNOWN, CLEAR_LEAD * max(self._popularity[at] for at in named))
        longer = self._spellings.starting(words) & self._spellings.containing(words, whole=True)
        return [at for at in longer if self._popularity[at] > least]

    def _named(self, words: str, year: int | None) -> list[int]:
        fits = self._spellings.equal(words)
        whole = {at: fit for at, fit in fits.items() if fit < Fit.PART}
        if not year:
            return _closest(whole)
        return self._of_year(fits, year) or [at for at in whole if not self._films[at].year]

    def _implied(self, words: str, year: int | None, *, typos: bool) -> list[int]:
        """Films meant by another spelling, by a subtitle, by words and a year, or by a misspelt title."""
        if respelt := self._dated(self._similar.respelt(words), year):
            return respelt
        inside = self._dated(self._spellings.containing(words, whole=True), year)
        if inside:
            return inside if year or self._spellings.equal(words) else []
        if not (typos and self._spellings.looks_misspelt(words)):
            return []
        near = self._spellings.near(words)
        return _closest({at: near[at] for at in self._dated(near, year)})

    def _of_year(self, fits: dict[int, Fit], year: int | None) -> list[int]:
        """Services date a film by its premiere or by its release, so a year may be off by one."""
        whole = {at: fit for at, fit in fits.items() if fit < Fit.PART}
        same = [at for at, fit in whole.items() if fit != Fit.TITLE_BUT_FOR_ARTICLE]
        if year is None:
            return same
        return (
            _closest({at: whole[at] for at in self._dated(whole, year)})
            or self._dated(same, year - 1) + self._dated(same, year + 1)
            or self._dated(fits, year)
        )

    def _dated(self, films: Iterable[int], year: int | None) -> list[int]:
        return [at for at in films if year is None or self._films[at].year == year]

    def _by_explicit_id(self, text: str) -> list[int] | None:
        if text[:3].lower() == "id:" and text not in self._positions:
            position = self._positions.get(text[3:].strip())
            return [] if position is None else [position]
        if imdb := _IMDB_ID.fullmatch(text[:MAX_TEXT].lower()):
            if text in self._positions:
                return [self._positions[text]]
            return self._by_outside_id.get(("imdb", bare_number(imdb[1])), [])
        return None

    def _one_of(self, films: Iterable[int], if_none: str = "") -> Match:
        ids = self._ranked(films)
        if len(ids) == 1:
            return Match(ids[0])
        return Match(None, tuple(ids), _SEVERAL if ids else if_none)

    def _ranked(self, films: Iterable[int]) -> list[str]:
        return list(dict.fromkeys(self._ids[at] for at in sorted(films, key=self._order.__getitem__)))

    @cached_property
    def _films(self) -> list[Film]:
        return films_of(self._movies)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._films)

    @cached_property
    def _similar(self) -> SimilarTitles:
        return SimilarTitles(self._films)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {film.movie_id: at for at, film in enumerate(self._films)}

    @cached_property
    def _ids(self) -> list[str]:
        pairs = zip(self._films, values(self._movies, "sameAs"), strict=True)
        return [str(same) if str(same) in self._positions else film.movie_id for film, same in pairs]

    @cached_property
    def _order(self) -> list[tuple[float, int, str]]:
        pairs = zip(self._films, self._popularity, strict=True)
        return [(-popularity, len(film.title), film.movie_id) for film, popularity in pairs]

    @cached_property
    def _popularity(self) -> list[float]:
        return [popularity or 0 for popularity in values(self._movies, "popularity")]

    @cached_property
    def _by_outside_id(self) -> dict[tuple[str, str | None], list[int]]:
        index: dict[tuple[str, str | None], list[int]] = defaultdict(list)
        for at, film in enumerate(self._films):
            for service, outside_id in (("imdb", film.imdb_id), ("tmdb", film.tmdb_id)):
                if outside_id:
                    index[service, outside_id].append(at)
        return index


def _readings(text: str) -> list[tuple[str, int | None]]:
    """The words and year that a text may mean. "Blade Runner 2049" is a whole title before it is a year."""
    parsed = parse_title(text)
    readings = [(plain_words(text), None), (plain_words(parsed.title), parsed.year)]
    if bare := _BARE_YEAR.fullmatch(text):
        readings.append((plain_words(parse_title(bare[1]).title), int(bare[2])))
    return [(_MISTYPED_THE.sub("the", words), year) for words, year in dict.fromkeys(readings) if words]


def _closest(distances: Mapping[int, int]) -> list[int]:
    least = min(distances.values(), default=0)
    return [at for at, distance in distances.items() if distance == least]


def _contradicts(film: Film, imdb: str | None, tmdb: str | None) -> bool:
    return bool(imdb and film.imdb_id not in (None, imdb)) or bool(tmdb and film.tmdb_id not in (None, tmdb))
