"""Every way in which the titles of a catalogue may be typed, and look-ups among them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from graphrec_loader.films import Film
from graphrec_loader.titles.parsing import plain_words, without_article

NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "v": "5", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
_NUMBERED = re.compile(rf" (?:(?:part|vol|volume) (\d+|{'|'.join(NUMERALS)})|({'|'.join(NUMERALS)}))\b")
SUBTITLE_BREAK = re.compile(r"(?: or)?: | [-\u2013\u2014] |, or,? ")


class Fit(IntEnum):
    """How a text equals a film's name, the closest first."""

    TITLE = 0
    TITLE_BUT_FOR_ARTICLE = 1
    OTHER_TITLE = 2
    PART = 3


def title_key(words: str) -> str:
    """What the spellings of one title share: "The Godfather, Part II" and "godfather 2" have one key."""
    return without_article(_with_digits(words)).replace(" ", "")


def allowed_typos(text: str) -> int:
    return (len(text) >= 5) + (len(text) >= 10) + (len(text) >= 20)


class Spellings:
    """Films are given by their position, and texts as `plain_words`. Each index is built on first use."""

    def __init__(self, films: Sequence[Film]) -> None:
        self._films = films
        self._titles = [plain_words(film.title) for film in films]
        self._names = [(at, words) for at, words in enumerate(self._titles) if words]
        self._names += [(at, plain_words(x)) for at, film in enumerate(films) for x in film.other_titles]

    def equal(self, words: str) -> dict[int, Fit]:
        key = title_key(words)
        found = dict.fromkeys(self._by_part.get(key, ()), Fit.PART)
        for at in self._by_key.get(key, ()):
            title = self._titles[at]
            if title.replace(" ", "") == words.replace(" ", ""):
                found[at] = Fit.TITLE
            else:
                found[at] = Fit.TITLE_BUT_FOR_ARTICLE if title_key(title) == key else Fit.OTHER_TITLE
        return found

    def starting(self, words: str) -> set[int]:
        start = words.replace(" ", "")
        bare = without_article(words).replace(" ", "")
        if len(bare) < 3:  # Still typing: "the m" should not bring every title in M.
            bare = start
        return {at for at, joined in self._joined if joined.startswith((start, bare))}

    def containing(self, words: str, *, whole: bool = False, typos: bool = False) -> set[int]:
        """Films with a name in which each of the words starts a word, or is a `whole` one."""
        names = self._spaced
        for word in sorted(set(without_article(words).split()), key=len, reverse=True):
            forms = [
                f" {word} " if whole else f" {word}",
                *([f" {NUMERALS[word]} "] if word in NUMERALS else []),
            ]
            if typos and word not in self._vocabulary:
                limit = max(allowed_typos(word), len(word) == 4)
                near = process.extract(word, self._words, scorer=OSA.distance, score_cutoff=limit, limit=4)
                forms += [f" {other} " for other, _, _ in near]
            names = list({entry for form in forms for entry in names if form in entry[1]})
        return {at for at, _ in names}

    def near(self, words: str) -> dict[int, int]:
        """Films whose whole name is a few typos away, with how many. Another number is another film."""
        key = title_key(words)
        found: dict[int, int] = {}
        for other, typos, _ in process.extract(
            key, self._keys, scorer=OSA.distance, score_cutoff=allowed_typos(key), limit=20
        ):
            if re.findall(r"\d+", other) == re.findall(r"\d+", key):
                found = dict.fromkeys(self._by_key[other], int(typos)) | found
        return found

    def looks_misspelt(self, words: str) -> bool:
        return not self._vocabulary.issuperset(words.split())

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for at, words in self._names:
            index[title_key(words)].append(at)
        return index

    @cached_property
    def _by_part(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for at, film in enumerate(self._films):
            for key in part_keys(film.title):
                index[key].append(at)
        return index

    @cached_property
    def _keys(self) -> list[str]:
        return list(self._by_key)

    @cached_property
    def _joined(self) -> list[tuple[int, str]]:
        return [
            (at, x.replace(" ", "")) for at, words in self._names for x in {words, without_article(words)}
        ]

    @cached_property
    def _spaced(self) -> list[tuple[int, str]]:
        return [(at, f" {x} ") for at, words in self._names for x in {words, _with_digits(words)}]

    @cached_property
    def _vocabulary(self) -> set[str]:
        return set(" ".join(words for _, words in self._spaced).split())

    @cached_property
    def _words(self) -> list[str]:
        return sorted(self._vocabulary)


def part_keys(title: str) -> Iterator[str]:
    """The keys of a title's first and last parts, where they have several words, as "Star Wars" has."""
    parts = SUBTITLE_BREAK.split(title)
    for part in (parts[0], parts[-1]) if len(parts) > 1 else ():
        words = plain_words(part)
        if " " in without_article(words) and not words.startswith(("part ", "vol ", "volume ", "episode ")):
            yield title_key(words)


def _with_digits(words: str) -> str:
    def digits(match: re.Match[str]) -> str:
        number = match[1] or match[2]
        return " " + NUMERALS.get(number, number)

    return _NUMBERED.sub(digits, words)
