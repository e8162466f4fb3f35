"""What requests may hold. Every number, text and list has a bound."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qs, quote, unquote

from fastapi import Path, Query
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel
from starlette.convertors import Convertor, register_url_convertor

MOST_ROWS = 1000
MOST_POSTED_RATINGS = 10_000
_REPEATABLE = ("genre", "withoutGenre", "tag")

Method = Literal["items", "content", "neighbours", "community", "popular"]
Text = Annotated[str, Field(min_length=1, max_length=1000)]
Names = Annotated[list[Text], Field(max_length=50, default_factory=list)]
Year = Annotated[int, Field(ge=0, le=9999)]
Stars = Annotated[float, Field(ge=0.5, le=5, strict=True)]
Count = Annotated[int, Query(ge=1, le=MOST_ROWS)]
UserId = Annotated[str, Path(alias="userId", min_length=1, max_length=1000, examples=["196"])]
MovieId = Annotated[str, Path(alias="movieId", min_length=1, max_length=1000, examples=["50"])]


class _Escaped(Convertor[str]):
    """The guard leaves paths escaped, so `{name:escaped}` can hold any text, even a slash."""

    regex = "[^/]+"

    def convert(self, value: str) -> str:
        return unquote(value)

    def to_string(self, value: str) -> str:
        return quote(value, safe="")


register_url_convertor("escaped", _Escaped())
USER, MOVIE = "/users/{userId:escaped}", "{movieId:escaped}"


def by_id(movie_id: str) -> str:
    """An id is an id, even where some film has that number for its title."""
    return f"id:{movie_id}"


class _Request(BaseModel):
    # A misspelt filter must not give an unfiltered list.
    model_config = ConfigDict(extra="forbid", alias_generator=to_camel)


class _ListChoices(_Request):
    method: Method = "items"
    n: int = Field(10, ge=1, le=MOST_ROWS)
    genre: Names = Field(description="Any of these genres.")
    without_genre: Names = Field(description="None of these genres.")
    tag: Names = Field(description="Any of these tags.")
    from_year: Year | None = None
    to_year: Year | None = None
    obscurity: float = Field(0, ge=-1, le=1, description="From -1 (popular) to 1 (obscure).")
    recent: bool = Field(False, description="Favour what follows the latest ratings. For `items`.")
    details: bool = Field(False, description="Add each movie's genres and predicted stars.")

    def arguments(self) -> dict[str, Any]:
        """The keywords of `Graph.recommend_rows`."""
        return {
            "method": self.method,
            "n": self.n,
            "genres": self.genre,
            "without_genres": self.without_genre,
            "tags": self.tag,
            "from_year": self.from_year,
            "to_year": self.to_year,
            "obscurity": self.obscurity,
            "recent": self.recent,
            "stars": self.details,
        }


class UserList(_ListChoices):
    watchlist: bool = Field(False, description="Rank only what the user wants to see.")

    def arguments(self) -> dict[str, Any]:
        return super().arguments() | {"watchlist": self.watchlist}

    @classmethod
    def from_query(cls, query: bytes) -> Self:
        """FastAPI's own parsing inspects each field's type anew, which costs 0.4 ms a request."""
        given = parse_qs(query.decode("latin-1"), keep_blank_values=True)
        try:
            return cls.model_validate(
                {name: values if name in _REPEATABLE else values[-1] for name, values in given.items()}
            )
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None

    @classmethod
    def documented(cls) -> list[dict[str, Any]]:
        """The fields as OpenAPI parameters. One is left out, and is never null."""
        fields = cls.model_json_schema()["properties"]
        return [
            {"name": name, "in": "query", "schema": field.get("anyOf", [field])[0]}
            for name, field in fields.items()
        ]


class NewRating(_Request):
    rating: Stars


class PostedRating(_Request):
    """A movie by its id, or else by its title as people type it."""

    movie_id: Text | None = None
    title: Text | None = None
    rating: Stars = 5.0

    @model_validator(mode="after")
    def _names_one_movie(self) -> Self:
        if (self.movie_id is None) == (self.title is None):
            raise ValueError("give either movieId or title")
        return self


class PostedList(_ListChoices):
    """A history, or else a newcomer's age, gender and occupation. Nothing is stored."""

    model_config = ConfigDict(
        strict=True, json_schema_extra={"examples": [{"ratings": [{"movieId": "50", "rating": 5}]}]}
    )

    ratings: list[PostedRating] = Field([], max_length=MOST_POSTED_RATINGS)
    age: int | None = Field(None, ge=0, le=120)
    gender: Literal["F", "M"] | None = None
    occupation: Text | None = None

    @model_validator(mode="after")
    def _is_for_someone(self) -> Self:
        if bool(self.ratings) == any(trait is not None for trait in (self.age, self.gender, self.occupation)):
            raise ValueError("give either ratings, or any of age, gender and occupation")
        return self

    def arguments(self) -> dict[str, Any]:
        ratings = [(given.title or by_id(given.movie_id or ""), given.rating) for given in self.ratings]
        traits = {"age": self.age, "gender": self.gender, "occupation": self.occupation}
        return super().arguments() | traits | {"ratings": ratings}
