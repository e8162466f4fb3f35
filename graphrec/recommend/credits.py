"""Finding directors, writers and actors by name."""

from itertools import islice

from graphrec.checks import check_count
from graphrec.errors import InputError, NotFoundError
from graphrec.session import Session
from graphrec.store.database import Row
from graphrec.store.reading.content import count_credits
from graphrec_loader.titles.parsing import plain_words

_SUGGESTIONS = 5
_FAR_MORE = 2


def search_people(session: Session, text: str, n: int = 10) -> list[Row]:
    """The `name` and number of `movies` of those whose name fits a text. Most movies first."""
    check_count(n)
    begun = f" {plain_words(text)}"
    found = (rows[0] for name, rows in _by_plain_name(session).items() if begun in f" {name}")
    return list(islice(found, n))


def stored_spellings(session: Session, name: str) -> list[str]:
    """The graph's names that differ from this one only in case, accents or punctuation.

    Part of a name, such as "Kubrick", means the person with those words who has by far the most movies.
    """
    from rapidfuzz import fuzz, process

    known, plain = _by_plain_name(session), plain_words(name)
    if plain in known:
        return [row["name"] for row in known[plain]]
    if not known:
        raise NotFoundError("This graph has no people. `graphrec load imdb` or `load tmdb` adds them.")
    fitting = [rows for full, rows in known.items() if plain and f" {plain} " in f" {full} "]
    if fitting and all(fitting[0][0]["movies"] >= _FAR_MORE * rows[0]["movies"] for rows in fitting[1:2]):
        return [row["name"] for row in fitting[0]]
    if fitting:
        names = ", ".join(rows[0]["name"] for rows in fitting[:_SUGGESTIONS])
        raise InputError(f'"{name}" fits several people, such as {names}. Give the whole name.')
    misspelt = process.extract(plain, list(known), scorer=fuzz.ratio, limit=_SUGGESTIONS, score_cutoff=80)
    close = search_people(session, name, _SUGGESTIONS) or [known[other][0] for other, _, _ in misspelt]
    closest = f" The closest are: {', '.join(row['name'] for row in close)}." if close else ""
    raise NotFoundError(f'No director, writer or actor in this graph is called "{name}".{closest}')


def _by_plain_name(session: Session) -> dict[str, list[Row]]:
    def read() -> dict[str, list[Row]]:
        known: dict[str, list[Row]] = {}
        for name, movies in count_credits(session.database):
            known.setdefault(plain_words(name), []).append({"name": name, "movies": movies})
        return known

    return session.keep("people by name", session.state.stamps.get("catalogue"), read)
