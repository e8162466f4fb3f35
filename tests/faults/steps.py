"""A graph's life as a list of commands on small made-up files, and how to compare two graphs."""

import hashlib
import json
from collections import defaultdict

from tests.town import GENRES, taste_of, write_town

ACKNOWLEDGED = {str(movie): 0.5 + movie % 10 / 2 for movie in range(10, 18)}
"""The stars that the `rate` step gives, by movie, with one command each."""
POST, PUT, AUTOMATIC_REBUILD = "POST", "PUT", "automatic rebuild"
"""These begin the lines that are no commands: requests to the web application, and what it does by itself."""
EVENT_BATCHES = [
    [
        {"userId": f"viewer{batch}", "movieId": str(movie), "event": "finish", "timestamp": 1_000_004_000}
        for movie in range(10, 40)
    ]
    for batch in range(6)
]
NEW_FILMS = {f"put{number}": f"Premiere {number}" for number in range(4)}
_COUNTERS = {
    "graphrecBuild",
    "build",
    "inputs",
    "summary",
    "identity",
    "origin",
    "lastBuild",
    "ratingsRevision",
    "catalogueRevision",
}
_METRICS = ("degree", "closeness", "betweenness", "density", "sampled")
# The mark of an erasure has a random salt and the time of day.
_BOOKKEEPING = "!GraphrecBuild&!GraphrecLock&!GraphrecErased"


def write_steps(folder):
    """Writes the files. Returns each step's commands, by its name."""
    write_town(folder / "town")
    films = [(n, f"{GENRES[taste_of(n)]} Film {n}", 1930 + n) for n in range(20, 50)]
    tables = {
        "more.csv": ["user,item,rating,timestamp"]
        + [f"{u},{m},{1 + u * m % 5},{1_000_002_000 + m}" for u in range(140, 170) for m in range(9, 60, 4)],
        "events.csv": ["user,item,time,event,progress"]
        + [
            f"{u},{m},{1_000_003_000 + m},play,{u * m % 11 / 10}"
            for u in range(145, 175)
            for m in range(7, 60, 5)
        ],
        "films.csv": ["id,title,genres,cast,availableUntil"]
        + [
            f"new{n},New Film {n},{GENRES[n % 3]},Actor {n % 4},{2001 + 99 * (n % 2)}-01-01"
            for n in range(12)
        ],
        "letterboxd/ratings.csv": ["Date,Name,Year,Letterboxd URI,Rating"]
        + [f"2001-09-01,{title},{year},,{1 + n % 5}" for n, title, year in films[:9]],
        "letterboxd/watchlist.csv": ["Date,Name,Year,Letterboxd URI"]
        + [f"2001-09-02,{title},{year}," for _, title, year in films[9:12]],
        "tmdb_5000_movies.csv": ["id,title,genres,release_date,overview"]
        + [f'{n},{title},"[{{""name"": ""Crime""}}]",{year}-05-01,Plot {n % 4}' for n, title, year in films]
        + ["900,Only In Tmdb,[],2005-05-01,Plot"],
        "imdb/title.basics.tsv": ["tconst\ttitleType\tprimaryTitle\tstartYear"]
        + [f"tt{n:07}\tmovie\t{title}\t{year}" for n, title, year in [*films, (901, "Only In Imdb", 2006)]],
        "imdb/title.ratings.tsv": ["tconst\taverageRating\tnumVotes"]
        + [f"tt{n:07}\t7.0\t5000" for n in (*range(20, 50), 901)],
        "imdb/title.crew.tsv": ["tconst\tdirectors\twriters"]
        + [f"tt{n:07}\tnm{n % 3}\tnm0" for n, *_ in films],
        "imdb/name.basics.tsv": ["nconst\tprimaryName"] + [f"nm{n}\tDirector {n}" for n in range(3)],
    }
    for name, lines in tables.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return {
        "load movielens": [["load", "movielens", folder / "town"]],
        "rate": [["rate", "--user", "7", f"id:{movie}", stars] for movie, stars in ACKNOWLEDGED.items()],
        "load history": [["load", "history", folder / "letterboxd"]],
        "load ratings": [["load", "ratings", folder / "more.csv", "--merge"]],
        "load imdb": [["load", "imdb", folder / "imdb"]],
        "load tmdb": [["load", "tmdb", folder / "tmdb_5000_movies.csv"]],
        "load events": [["load", "events", folder / "events.csv", "--merge"]],
        "load movies": [["load", "movies", folder / "films.csv"]],
        "post events": [[POST, "/api/events", batch] for batch in EVENT_BATCHES],
        "change catalogue": [
            *([PUT, f"/api/movies/{movie}", {"title": title}] for movie, title in NEW_FILMS.items()),
            ["hide", "id:20"],
        ],
        "automatic rebuild": [[AUTOMATIC_REBUILD]],
        "communities": [["communities", "--k", "5"]],
        "build similarity": [["build", "similarity", "--neighbours", "12"]],
        "build": [["build"]],
        "build items": [["build", "items"]],
    }


def require_acknowledged(graph, step, count):
    """The first `count` lines of a step were answered with success, so what they wrote must be there."""
    if step == "rate" and count:
        stored = graph.history("7").set_index("movieId")["rating"]
        for movie, stars in list(ACKNOWLEDGED.items())[:count]:
            assert stored.get(movie) == stars, f"the acknowledged rating of movie {movie} is lost"
    elif step == "post events":
        for place, batch in enumerate(EVENT_BATCHES):
            stored = graph.value("RETURN COUNT { (:User {userId: $id})-[:RATED]->() }", id=batch[0]["userId"])
            assert stored == len(batch) or (place >= count and not stored), f"batch {place} is lost or torn"
    elif step == "change catalogue":
        listed = set(graph.recommend(like="id:1", n=1000)["movieId"])
        assert listed >= set(list(NEW_FILMS)[:count]), "an acknowledged film is not listed"
        assert count <= len(NEW_FILMS) or "20" not in listed, "a film is listed after it was hidden"


def freeze_rating_times(graph):
    """`rate` stores the time of day, which the builds read, and which no two runs share."""
    graph.query(
        "MATCH (:User {userId: '7'})-[r:RATED {graphrecEntered: true}]->() SET r.timestamp = 1000001000",
        write=True,
    )


def fingerprints(graph):
    """A hash of each part in service, of the "data" under them, and of any build that is "left over"."""
    ends = "coalesce({0}.userId, {0}.movieId, {0}.personId, {0}.community, {0}.name)".format
    rows = graph.query(
        f"""MATCH (a:{_BOOKKEEPING})
        RETURN coalesce(a.graphrecBuild, a.build) AS build, labels(a) AS what, properties(a) AS properties
        UNION ALL MATCH (a)-[r]->(b)
        RETURN r.graphrecBuild AS build, [type(r), {ends("a")}, {ends("b")}] AS what,
               properties(r) AS properties"""
    )
    parts = graph.query("MATCH (part:GraphrecPart) RETURN part.build AS build, part.name AS name")
    names = dict(zip(parts["build"], parts["name"], strict=True)) | {-1: "data"}
    lines = defaultdict(list)
    for build, what, properties in zip(
        rows["build"].fillna(-1), rows["what"], rows["properties"], strict=True
    ):
        # Arrays are zipped with the time of day, so only their length can be compared.
        kept = {
            name: len(value)
            if isinstance(value, bytes)
            else round(value, 5)
            if type(value) is float
            else value
            for name, value in properties.items()
            if name not in _COUNTERS
        }
        # These stand on a grouping's nodes, but a later build writes them.
        if "Community" in what and (metrics := {name: kept.pop(name) for name in _METRICS if name in kept}):
            lines["community metrics" if build in names else "left over"].append(
                json.dumps([kept["grouping"], kept["community"], metrics])
            )
        lines[names.get(build, "left over")].append(
            json.dumps([sorted(map(str, what)), kept], sort_keys=True)
        )
    return {
        name: hashlib.sha256("".join(sorted(texts)).encode()).hexdigest() for name, texts in lines.items()
    }
