"""What responses hold, for the OpenAPI document."""

from typing import Literal

from pydantic import BaseModel

EntryKind = Literal["rated", "watched", "wants", "dismissed"]


class Health(BaseModel):
    status: Literal["ok"]


class Visitor(BaseModel):
    userId: str


class Link(BaseModel):
    link: str | None


class Catalogue(BaseModel):
    users: int
    movies: int
    ratings: int
    genres: list[str]
    firstYear: int | None
    lastYear: int | None
    tmdb: bool
    runtimes: bool
    people: bool


class Titled(BaseModel):
    movieId: str
    title: str | None
    year: int | None


class Movie(Titled):
    """`poster` is an address relative to the page, and is there only if the movie has one."""

    genres: list[str]
    poster: str | None = None


class MovieDetails(Movie):
    otherTitles: list[str]
    tags: list[str]
    directors: list[str]
    writers: list[str]
    cast: list[str]
    companies: list[str]
    plot: str | None
    runtime: float | None
    ratings: int
    meanRating: float | None
    imdbId: str | None
    imdbRating: float | None
    imdbVotes: int | None
    tmdbId: str | None
    tmdbRating: float | None
    tmdbVotes: int | None


class SimilarMovie(Movie):
    rank: int
    score: float
    because: str


class Path(BaseModel):
    """What a path leads through, and its share of the score. Each method adds what it knows."""

    id: str
    name: str
    share: float
    stars: float | None = None
    people: int | None = None
    byContent: bool | None = None
    shared: str | None = None
    inferred: bool | None = None


class Match(BaseModel):
    """What in a movie fits a description: a director, writer, actor, tag, genre, title or plot."""

    kind: str
    text: str


class Credited(BaseModel):
    name: str
    movies: int


class PersonalReason(BaseModel):
    """Why a movie suits one of the people who watch together."""

    userId: str | None
    because: str
    stars: float | None
    reason: Reason


class Reason(BaseModel):
    """`kind` is what the paths lead through or, if there are none, how well liked the movie is."""

    kind: str
    paths: list[Path]
    matches: list[Match] = []
    people: list[PersonalReason] = []


class NamedPath(Path):
    kind: str


class Explanation(BaseModel):
    movieId: str
    stars: float | None
    paths: list[NamedPath]


class Recommendation(Titled):
    """`genres`, `stars` and `reason` are there if `details` was asked for."""

    userId: str | None
    rank: int
    score: float
    because: str
    genres: list[str] | None = None
    poster: str | None = None
    stars: float | None = None
    reason: Reason | None = None
    fallback: bool = False


class HomeRow(BaseModel):
    """`fallback` marks the rows of someone who is unknown, or has no ratings."""

    kind: Literal["for_you", "because", "trending", "new", "community", "watchlist"]
    title: str
    fallback: bool
    movies: list[Recommendation]


class Entry(Movie):
    kind: EntryKind
    rating: float | None
    timestamp: int | None


class Taken(BaseModel):
    """The movie for which a row of an export was stored, and the kind of that entry."""

    movie: Titled
    kind: EntryKind


class DoubtfulFilm(BaseModel):
    """A row of an export. `kind`, `rating` and `timestamp` are what to store once its movie is known."""

    title: str | None
    year: int | None
    reason: str | None
    kind: EntryKind | None
    rating: float | None
    timestamp: int | None
    candidates: list[Titled]
    taken: Taken | None


class Import(BaseModel):
    """`missed` holds the first 1,000 of `missedCount`. `guessed` were matched by a near title or year."""

    matched: int
    changed: int
    missedCount: int
    missed: list[DoubtfulFilm]
    guessed: list[DoubtfulFilm]


class Community(BaseModel):
    community: int
    label: str
    size: int


class FamilyMember(Community):
    genre: str | None
    family: int | None = None
    familyLabel: str | None = None


class DescribedCommunity(FamilyMember):
    words: list[str] = []
    parent: int | None = None


class ListedCommunity(DescribedCommunity):
    grouping: str
    familySize: int | None = None


class Membership(FamilyMember):
    """`weight` is how far the user leans to the community."""

    grouping: str
    membership: Literal["member", "closest"]
    weight: float | None = None


class Family(BaseModel):
    family: int
    label: str
    size: int
    genre: str | None
    communities: list[int]


class Circle(DescribedCommunity):
    titles: list[str] = []
    x: float
    y: float
    radius: float


class Overlap(BaseModel):
    source: int
    target: int
    shared: int


class CommunityMap(BaseModel):
    grouping: str
    total: int
    coverage: float
    width: float
    height: float
    communities: list[Circle]
    overlaps: list[Overlap]
    families: list[Family] = []
    dateShare: float | None = None
    modularity: float | None = None


class UserCentralities(BaseModel):
    userId: str
    degree: float
    closeness: float
    betweenness: float


class CommunityCentralities(Community):
    degree: float | None
    closeness: float | None
    betweenness: float | None
    density: float | None
    sampled: bool | None


class CentralUser(UserCentralities):
    sampled: bool


class Share(BaseModel):
    name: str
    share: float


class GenreShare(Share):
    overall: float


class Favourite(Movie):
    share: float


class Demographics(BaseModel):
    medianAge: float | None
    genders: list[Share]
    occupations: list[Share]


class CommunityCard(DescribedCommunity):
    grouping: str
    titles: list[str] = []
    favourites: list[Favourite]
    genres: list[GenreShare]
    demographics: Demographics
    central: list[UserCentralities]
