"""How two services' titles for one film differ, and how those of two films of one series do."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import chain

from rapidfuzz.distance import OSA

from graphrec_loader.films import Film
from graphrec_loader.titles.parsing import plain_words, without_article
from graphrec_loader.titles.spellings import NUMERALS, SUBTITLE_BREAK

Words = tuple[str, ...]

_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_RESPELT = {word: str(number) for number, word in enumerate(_NUMBERS.split(), 1)} | NUMERALS | {"i": "1"}
_TENS = ("thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_RESPELT |= {word: str(10 * tens) for tens, word in enumerate(_TENS, 3)}
_RESPELT |= {
    "doctor": "dr",
    "drive": "dr",
    "mister": "mr",
    "saint": "st",
    "street": "st",
    "versus": "vs",
    "brothers": "bros",
    "grey": "gray",
}
_BRITISH = re.compile(r"(?<=\w{3})our")
_UNSAID = {"the", "a", "an", "and", "n", "part", "vol", "volume", "chapter", "episode"}
_COMMON = {"of", "in", "to", "on", "for", "with", "at", "from", "my", "no", "de", "la", "1", "2", "3"}
_PRESENTER = re.compile(r"(?!The )(?:(?:\S+ ){1,3}?\S+?|Disney|Marvel)(?:['\u2019]s?| [Pp]resents) (.+)")


class Likeness(IntEnum):
    """How a title resembles a catalogue's, the closest first."""

    RESPELT = 0
    """Doctor Dolittle and Dr. Dolittle, or Three Colours: Red and Three Colors: Red."""
    SAME_SUBTITLE = 1
    """Ice Age: The Meltdown and Ice Age 2: The Meltdown."""
    ONE_WORD_OFF = 2
    """The Crime of Padre Amaro and The Crime of Father Amaro."""
    SHORTENED = 3
    """X2 and X2: X-Men United, or Life of Brian and Monty Python's Life of Brian."""
    DOUBTFUL = 4
    """Mongol: The Rise of Genghis Khan and Mongol. The title of a sequel or a spin-off looks just so."""
    SHARED_WORDS = 5


class SimilarTitles:
    """Films are given by their position."""

    def __init__(self, films: Sequence[Film]) -> None:
        self._names = [(at, name) for at, x in enumerate(films) for name in (x.title, *x.other_titles)]
        self._words = [_words(name) for _, name in self._names]

    def respelt(self, title: str) -> list[int]:
        """The films whose name is `title` in another spelling. It is quick enough for every keystroke."""
        entries = self._by_spelling.get(_words(title), ())
        return [at for at, name in entries if _likeness(title, name) == Likeness.RESPELT]

    def to(self, title: str, among: Callable[[int], bool]) -> dict[int, Likeness]:
        """How `title` resembles those of the films `among` which to look, where it does at all."""
        words, found = _words(title), dict[int, Likeness]()
        shared = Counter(chain.from_iterable(self._with_word.get(word, ()) for word in _telling(words)))
        for entry, in_common in shared.items():
            at, name = self._names[entry]
            fewest = min(len(_telling(words)), len(_telling(self._words[entry])))
            if 2 * in_common >= fewest and among(at) and (likeness := _likeness(title, name)) is not None:
                found[at] = min(likeness, found.get(at, likeness))
        return found

    @cached_property
    def _by_spelling(self) -> dict[Words, list[tuple[int, str]]]:
        index = defaultdict(list)
        for words, name in zip(self._words, self._names, strict=True):
            index[words].append(name)
        return index

    @cached_property
    def _with_word(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for entry, words in enumerate(self._words):
            for word in _telling(words):
                index[word].append(entry)
        return index


def _likeness(title: str, listed: str) -> Likeness | None:
    ours, theirs = _words(title), _words(listed)
    our_parts, their_parts = _parts(title), _parts(listed)
    if "".join(ours) == "".join(theirs) and max(len(ours), len(theirs)) > 1:
        # The Suicide Squad is not Suicide Squad.
        return Likeness.RESPELT if _has_article(title) == _has_article(listed) else Likeness.ONE_WORD_OFF
    our_numbers, their_numbers = _numbers(ours), _numbers(theirs)
    if not (our_numbers and their_numbers and our_numbers != their_numbers):
        if _have_one_subtitle(our_parts, their_parts):
            return Likeness.SAME_SUBTITLE
        if our_numbers == their_numbers and (_is_one_word_off(ours, theirs) or _is_reworded(ours, theirs)):
            return Likeness.ONE_WORD_OFF
        if ours in _heads(their_parts) or _differ_by_a_label(ours, theirs):
            return Likeness.SHORTENED
        if ours in _tails(listed) or theirs in _tails(title):
            # One word ends many a title: War is not Charlie Wilson's War.
            is_sure = min(len(ours), len(theirs)) > 1 or (
                _has_article(title) and listed.endswith(f" {title}")
            )
            return Likeness.SHORTENED if is_sure else Likeness.DOUBTFUL
        if theirs in _heads(our_parts) or listed.startswith(f"{title} the "):
            return Likeness.DOUBTFUL
    common = _telling(ours) & _telling(theirs)
    return Likeness.SHARED_WORDS if 2 * len(common) >= len(_telling(ours) | _telling(theirs)) else None


def _have_one_subtitle(ours: list[Words], theirs: list[Words]) -> bool:
    """The last parts agree, and what leads up to one is found in what leads up to the other."""
    if min(len(ours), len(theirs)) < 2 or ours[-1] != theirs[-1] or ours[-1][0].isdigit():
        return False
    shorter, longer = sorted((set(chain(*parts[:-1])) for parts in (ours, theirs)), key=len)
    return shorter <= longer


def _is_one_word_off(ours: Words, theirs: Words) -> bool:
    """One word has another letter or, amid a long title, is another. Films of a series differ at an end."""
    if len(ours) != len(theirs) or len(ours) < 2:
        return False
    differing = [at for at in range(len(ours)) if ours[at] != theirs[at]]
    if len(differing) != 1:
        return False
    (at,) = differing
    is_respelt = OSA.distance(ours[at], theirs[at]) == 1 and len(ours[at]) >= (4 if len(ours) > 2 else 6)
    return is_respelt or (len(ours) >= 4 and 0 < at < len(ours) - 1)


def _is_reworded(ours: Words, theirs: Words) -> bool:
    """As The House Keys and The Keys to the House."""
    first, second = (sorted(x for x in words if x.isdigit() or x not in _COMMON) for words in (ours, theirs))
    return len(first) > 1 and first == second


def _differ_by_a_label(ours: Words, theirs: Words) -> bool:
    shorter, longer = sorted((ours, theirs), key=len)
    if "3d" in longer:
        return tuple(word for word in longer if word != "3d") == shorter
    return longer[:-1] == shorter and longer[-1] in ("movie", "1")


def _heads(parts: list[Words]) -> list[Words]:
    """A title without its subtitles. Che: Part One may be called Che, but not Che: Part Two."""
    return [tuple(chain(*parts[:at])) for at in range(1, len(parts)) if not _numbers(parts[at][:1])]


def _tails(title: str) -> list[Words]:
    """A title without its series, or without the person who presents it."""
    parts, presented = _parts(title), _PRESENTER.fullmatch(title)
    tails = [tuple(chain(*parts[at:])) for at in range(1, len(parts))]
    return [*tails, _words(presented[1])] if presented else tails


def _has_article(title: str) -> bool:
    return without_article(plain_words(title)) != plain_words(title)


@lru_cache(10_000)
def _words(title: str) -> Words:
    words = _BRITISH.sub("or", without_article(plain_words(title.replace("3-D", "3D")))).split()
    return tuple(_RESPELT.get(word, word) for word in words if word not in _UNSAID)


def _parts(title: str) -> list[Words]:
    return list(filter(None, map(_words, SUBTITLE_BREAK.split(title))))


def _telling(words: Words) -> set[str]:
    return set(words) - _COMMON or set(words)


def _numbers(words: Words) -> set[str]:
    """The numbers that may count the films of a series. The first film often goes without one."""
    return {word for word in words if word.isdigit()} - {"1"}
