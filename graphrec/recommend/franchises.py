"""Which films belong together, as far as their titles tell."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_SUBTITLE = re.compile(r":| - |,? (?:part|episode|vol\.?|volume|chapter) | and the ")
_SEQUEL_NUMBER = re.compile(r" (?:[2-9]|i{1,3}|iv|vi{0,3}|ix|x)$")
_ARTICLE = re.compile(r"^(?:the|an?) ")


def franchises(titles: Sequence[str]) -> NDArray[np.intp]:
    """A number for each title, which the films of a series share.

    A title's stem is what is left without its subtitle and sequel number. It joins the shortest stem that
    it begins with, so "Batman Returns" joins "Batman". That also joins "Big Daddy" to "Big", which does
    no harm where the numbers only limit how many of a series are shown together.
    """
    stems = [
        _SEQUEL_NUMBER.sub("", _SUBTITLE.split(_ARTICLE.sub("", title.lower()))[0].strip()).split()
        for title in titles
    ]
    known = set(map(tuple, stems))

    def shortest(words: list[str]) -> str:
        starts = (words[:length] for length in range(1, len(words)) if not words[length].isdigit())
        return " ".join(next((start for start in starts if tuple(start) in known), words))

    return pd.factorize(np.array(list(map(shortest, stems)), object))[0]
