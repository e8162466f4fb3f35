"""A small seeded data set in MovieLens's layout, with three planted tastes and some awkward rows."""

import numpy as np

USERS, MOVIES = 150, 90
GENRES = ("Horror", "Comedy", "Western")
AWKWARD_TITLE = '=1+1 <b>"Bold"</b> \'}) DETACH DELETE n //'
TITLES = {
    1: "Matrix, The (1999)",
    2: "Amélie (Fabuleux destin d'Amélie Poulain, Le) (2001)",
    3: "Sabrina (1954)",
    4: "Sabrina (1995)",
    5: "Listed Twice (1997)",
    6: f"{AWKWARD_TITLE} (1980)",
    8: "Listed Twice (1997)",
}
DUPLICATES = {"5", "8"}


def taste_of(number):
    """Users like the movies whose id leaves the same remainder by three as their own."""
    return int(number) % 3


def write_town(folder):
    """Writes the files, and returns the folder. The last three movies have no ratings."""
    rng = np.random.default_rng(0)
    folder.mkdir(parents=True, exist_ok=True)
    movies = [
        f"{movie}::{TITLES.get(movie, f'{GENRES[taste_of(movie)]} Film {movie} ({1930 + movie})')}"
        f"::{GENRES[taste_of(movie)]}{'|Drama' * (movie % 4 == 0)}"
        for movie in range(1, MOVIES + 1)
    ]
    users = [
        f"{user}::{'FM'[rng.integers(2)]}::{(18, 35, 56)[taste_of(user)]}::{rng.integers(1, 4)}::00000"
        for user in range(1, USERS + 1)
    ]
    ratings = []
    for user in range(1, USERS + 1):
        for movie in range(1, MOVIES - 2):
            suits = taste_of(user) == taste_of(movie)
            if rng.random() < (0.85 - movie / 200 if suits else 0.1):
                stars = rng.integers(3, 6) if suits else rng.integers(1, 4)
                ratings.append(f"{user}::{movie}::{stars}::{1_000_000_000 + 60 * rng.integers(20)}")
    for name, lines in {"movies": movies, "users": users, "ratings": ratings}.items():
        (folder / f"{name}.dat").write_text("\n".join(lines) + "\n", encoding="latin-1")
    return folder


def write_village(folder):
    """A few rows in ML-10M's layout, which has tags and no demographics."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        "movies": ['1::Salt Road: The Return (1994)::Drama', '2::"Evening Stage" Hamlet (1980)::Drama',
                   "3::Amélie (2001)::Comedy|Romance", "4::Untitled::(no genres listed)"],
        "ratings": ["1::1::4::978300760", "1::2::3.5::978300761", "2::3::5::978300762", "2::9::2::978300763"],
        "tags": ["1::1::NA::1141863662", "1::2:::-)::1141863663", '2::3::"quirky::1141863664',
                 "2::1::null::1141863665", "2::1::NA::1141863666"],
    }  # fmt: skip
    for name, lines in files.items():
        (folder / f"{name}.dat").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder
