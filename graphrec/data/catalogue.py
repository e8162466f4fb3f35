"""Puts IMDb or TMDB into the graph: details for the movies that it has, and the films that it lacks."""

import logging

import pandas as pd

from graphrec.data.datasets import check_key_lengths, loading
from graphrec.job import Job
from graphrec.store.loading.catalogue import add_credits, add_keywords, export_credits, fill_movies
from graphrec.store.loading.datasets import Counts, count_ratings_of
from graphrec_loader.catalogue import Catalogue, match_movies
from graphrec_loader.wording import count

log = logging.getLogger("graphrec")
_CREDIT_KEY = ["movieId", "personId", "job"]


def load_catalogue(
    job: Job, catalogue: Catalogue, *, add_movies: bool, report: bool = True
) -> dict[str, Counts]:
    """Returns what was added, changed and skipped, by table."""
    database, service = job.database, catalogue.name
    keys = {"person id": catalogue.credits["personId"], "keyword": catalogue.keywords["keyword"]}
    check_key_lengths(service, keys | {"genre": catalogue.movies["genres"].explode()})
    known = job.session.movies().reset_index(drop=True)
    matches = match_movies(known, catalogue.movies)
    # A film that was added under the catalogue's own id needs no matching.
    matches |= {movie_id: movie_id for movie_id in set(known["movieId"]) & set(catalogue.movies["movieId"])}
    new = _new_films(known, catalogue.movies, matches) if add_movies else []
    links = pd.DataFrame(
        [*matches.items(), *zip(new, new, strict=True)], columns=["ours", "movieId"], dtype="str"
    )

    def under_our_ids(table: pd.DataFrame) -> pd.DataFrame:
        return table.merge(links).drop(columns="movieId").rename(columns={"ours": "movieId"})

    movie_table = under_our_ids(catalogue.movies).rename(columns={"votes": f"{service}Votes"})
    with loading(job, service) as changes:
        movies = fill_movies(
            database, movie_table, refreshed=[f"{service}Rating", f"{service}Votes", "posterPath"]
        )
        credits = under_our_ids(catalogue.credits)
        missing = _missing_credits(credits, export_credits(database))
        people = add_credits(database, missing)
        keywords = add_keywords(database, under_our_ids(catalogue.keywords))
        changes.ratings |= bool(movies.added)
        changes.catalogue |= bool(movies.written or len(missing) or keywords.written)
    if report:
        _report(job, catalogue, len(known), list(matches))
    return {
        "movies": movies,
        "people": Counts(people, 0, credits["personId"].nunique() - people),
        "credits": Counts(len(missing), 0, len(credits) - len(missing)),
        "keywords": keywords,
    }


def _new_films(known: pd.DataFrame, films: pd.DataFrame, matches: dict[str, str]) -> list[str]:
    """The films that the graph lacks.

    Some of MovieLens's links are out of date. A namesake of a movie whose link leads nowhere is too doubtful
    to enrich it, but adding it would likely list one film twice.
    """
    films = films[~films["movieId"].isin(list(matches.values()))]
    unmatched = known[~known["movieId"].isin(list(matches))].drop(columns=["imdbId", "tmdbId"])
    return sorted(set(films["movieId"]) - set(match_movies(unmatched, films).values()))


def _missing_credits(credits: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """IMDb and TMDB share no ids for people. The same name on the same film is the same person."""
    strangers = credits[~credits["personId"].isin(stored["personId"])]
    elsewhere = stored[~stored["personId"].isin(credits["personId"])]
    same = strangers.merge(elsewhere, on=["movieId", "name"]).sort_values("personId_y")
    known_as = same.drop_duplicates("personId_x").set_index("personId_x")["personId_y"]
    person_ids = credits["personId"].map(known_as).astype("str").fillna(credits["personId"])
    credits = credits.assign(personId=person_ids).drop_duplicates(_CREDIT_KEY)
    joined = credits.merge(stored[_CREDIT_KEY].drop_duplicates(), how="left", indicator=True)
    return joined[joined["_merge"] == "left_only"]


def _report(job: Job, catalogue: Catalogue, known: int, matched: list[str]) -> None:
    for note in catalogue.notes:
        log.info(note)
    if known:
        covered, ratings = count_ratings_of(job.database, matched)
        share = f", which hold {covered / ratings:.1%} of its ratings" if ratings else ""
        log.info(f"Matched {len(matched):,} of the graph's {count(known, 'movie')}{share}.")
