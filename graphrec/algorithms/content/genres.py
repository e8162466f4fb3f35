"""Movies' genres as a matrix."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def genre_matrix(movies: pd.DataFrame) -> tuple[list[str], NDArray[np.float32]]:
    """The genres in sorted order, and movies x genres with 1 where a movie has one."""
    pairs = movies["genres"].reset_index(drop=True).explode().dropna()
    columns, names = pd.factorize(pairs, sort=True)
    matrix = np.zeros((len(movies), len(names)), np.float32)
    matrix[pairs.index, columns] = 1
    return list(names), matrix
