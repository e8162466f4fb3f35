"""Titles as catalogues write them, turned into titles as people write them."""

import html
import re
import unicodedata
from typing import NamedTuple

_ARTICLES = "The|An?|L[aeo]|L[aeo]s|L'|Il|Gli|El|De[rnt]|Die|Das|Eine?|Un[ae]?|Het"
# These also end English titles ("Withnail, I"), so they count only in a bracketed original title.
_SHORT_ARTICLES = "I|Os?|As|De|En|Ett|Da|Az"
_TRAILING_ARTICLE = re.compile(rf"(.+?), ?({_ARTICLES})(: .+)?")
_TRAILING_FOREIGN_ARTICLE = re.compile(rf"(.+?), ?({_ARTICLES}|{_SHORT_ARTICLES})(: .+)?")
_LEADING_ARTICLE = re.compile(r"^(?:the|an?|l[aeo]?|l[aeo]s|il|el|der|die|das|un[ae]?) ")
_YEAR = re.compile(r"\(((?:18|19|20)\d\d)(?: ?[-\u2013] ?(?:\d{4})?)?\)+$")
_LAST_BRACKET = re.compile(r" \(((?:[^()]|\([^()]*\))+)\)$")
_ALSO_KNOWN_AS = re.compile(r"^(?:a\.k\.a\.? ?|aka )", re.IGNORECASE)
_ENTITY = re.compile(r"&#\d{1,6};|&amp;")
_VIDEO_MARK = re.compile(r" \((?:V|TV)\)$")
_NOT_WORD = re.compile(r"[\W_]+")
_UNWRITTEN = re.compile("[\u0300-\u036f'\u2019`]")
_PLAIN_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "\u0131": "i"})
_LONGEST_TITLE = 1000


class Title(NamedTuple):
    title: str
    year: int | None
    other_titles: list[str]


def parse_title(raw: str) -> Title:
    """Split a title in MovieLens's form into its parts.

    >>> parse_title("Postman, The (Postino, Il) (1994)")
    Title(title='The Postman', year=1994, other_titles=['Il Postino'])
    """
    text = " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), raw).split())
    if len(text) > _LONGEST_TITLE:
        return Title(text, None, [])
    text, year = _VIDEO_MARK.sub("", text), None
    if (dated := _YEAR.search(text)) and dated.start():
        text, year = text[: dated.start()].rstrip(), int(dated[1])
    others: list[str] = []
    # In "Birdman: Or (The Unexpected Virtue of Ignorance)", the bracket is part of the title.
    while (bracket := _LAST_BRACKET.search(text)) and not text[: bracket.start()].lower().endswith(" or"):
        text, other = text[: bracket.start()], _ALSO_KNOWN_AS.sub("", bracket[1].strip())
        others.insert(0, _article_first(other, _TRAILING_FOREIGN_ARTICLE))
    title = _article_first(text, _TRAILING_ARTICLE)
    return Title(title, year, [other for other in dict.fromkeys(others) if other and other != title])


def plain_words(title: str) -> str:
    """A title in lower case, without accents or punctuation: "Amélie's Café" is "amelies cafe"."""
    text = title.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).translate(_PLAIN_LETTERS)
    return _NOT_WORD.sub(" ", _UNWRITTEN.sub("", text).replace("&", " and ")).strip() or text.strip()


def without_article(words: str) -> str:
    """The result of `plain_words`, less its leading article."""
    return _LEADING_ARTICLE.sub("", words)


def _article_first(title: str, pattern: re.Pattern[str]) -> str:
    parts = pattern.fullmatch(title) if "," in title else None
    if not parts:
        return title
    name, article, subtitle = parts.groups("")
    return article + ("" if article.endswith("'") else " ") + name + subtitle
