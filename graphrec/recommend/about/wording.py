"""Checks a description, and finds the example or decade that it names, as in "like Heat, but 80s"."""

import re

from graphrec.errors import InputError
from graphrec.recommend.filters import Filters
from graphrec.session import Session

LONGEST_DESCRIPTION = 500
_LIKE = re.compile(
    r"(?:(?:something|a film|a movie|films|movies) )?(?:like|similar to) (.+?)(?:,? but (.+))?", re.IGNORECASE
)
SHORT_WISH_WORDS = 4
_DECADES = ("twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties")
_DECADE = re.compile(
    r"(?P<made>\b(?:from|made in|released in) )?(?:\bthe )?(?<![\w'\u2019])['\u2019]?"
    rf"(?P<decade>(?:19|20)?\d0(?=['\u2019]?s\b)|{'|'.join(_DECADES)})(?:['\u2019]?s)?\b",
    re.IGNORECASE,
)
_KIND_OF_FILM = re.compile(
    r" (?:\S+ )?(?:film|movie|classic|comed|thriller|horror|drama|action|western|rom|sci|musical)",
    re.IGNORECASE,
)
_SETTING_OR_AGE = re.compile(
    r"\b(?:in|during|his|her|their|not|no)(?: the)?(?: early| mid| late)?[ -]$", re.IGNORECASE
)
_NOTHING_MORE = re.compile(r"(?:(?:an?|some|something|films?|movies?)\b|\W)*", re.IGNORECASE)


def example_and_wish(session: Session, description: str) -> tuple[str | None, str]:
    """The id of the film to be like, if there is one, and the rest of the description."""
    text = " ".join(str(description).encode(errors="replace").decode().split())
    if len(text) > LONGEST_DESCRIPTION or not any(map(str.isalnum, text)):
        raise InputError(f"A description has some words, and {LONGEST_DESCRIPTION} characters at most.")
    found = _LIKE.fullmatch(text)
    # "Like Water for Chocolate" is a title.
    if not found or session.titles().resolve(text, strict=True).movie_id:
        return None, text
    match = session.titles().resolve(found[1].strip("\"'"), strict=True)
    # Of several films with that title, the best known is meant.
    example = match.candidates[0] if match.ambiguous else match.movie_id
    return (example, found[2] or "") if example else (None, text)


def decade_and_wish(wish: str) -> tuple[Filters, str]:
    """The filters for the decade of release that a wish names, if it does, and the rest of the wish.

    In "a man in his 80s", or a plot that is set "in the 1920s", the decade is left as a word.
    """
    for found in _DECADE.finditer(wish):
        before, after = wish[: found.start()], wish[found.end() :]
        is_of_release = _KIND_OF_FILM.match(after) or len(wish.split()) <= SHORT_WISH_WORDS
        if found["made"] or (is_of_release and not _SETTING_OR_AGE.search(before)):
            name = found["decade"].lower()
            first = 10 * (_DECADES.index(name) + 2) if name in _DECADES else int(name)
            if first < 100:
                first += 2000 if first <= 20 and name not in _DECADES else 1900
            rest = " ".join(f"{before} {after}".split())
            return {"from_year": first, "to_year": first + 9}, "" if _NOTHING_MORE.fullmatch(rest) else rest
    return {}, wish
