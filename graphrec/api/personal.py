"""One person's lists, stars and paths as plain rows, for servers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

from graphrec.api.checks import Id, check_choice, check_count, checked_user
from graphrec.api.recommending import Choices, Recommending
from graphrec.api.session import from_one_build
from graphrec.jobs.methods import METHODS
from graphrec.jobs.methods.base import Person
from graphrec.jobs.methods.on_demand import alike_to, needs_first_hop, own_communities
from graphrec.jobs.stars import predict_stars
from graphrec.store import paths
from graphrec.store.database import Row


class Personal(Recommending):
    def recommend_rows(
        self,
        user: Id | None = None,
        *,
        ratings: Iterable[tuple[Id, float]] = (),
        age: int | None = None,
        gender: str | None = None,
        occupation: str | None = None,
        method: str = "items",
        n: int = 10,
        watchlist: bool = False,
        stars: bool = False,
        **choices: Unpack[Choices],
    ) -> list[Row]:
        """The rows of `recommend`, without the cost of a frame. `ratings` are pairs of a title and stars.

        With `stars`, each row also has the stars that the person is expected to give.
        """
        person = self._person(user, list(ratings), age, gender, occupation)
        rows = self._list(person, method, n, watchlist, choices)
        if stars:
            expected = self._expected(person.user_id, person.ratings, [row["movieId"] for row in rows])
            rows = [row | {"stars": value} for row, value in zip(rows, expected, strict=True)]
        return rows

    @from_one_build
    def outlook(self, user: Id, title: Id, *, method: str = "items", n: int = 5) -> dict[str, Any]:
        """A user's expected `stars` for a movie, and the `n` strongest `paths` by which a method leads to it.

        A path has the kind ("movie", "user" or "community"), id and name of its stepping stone, the stars
        on its RATED edge, and its share of the score.
        """
        check_count(n)
        check_choice("method", method, METHODS)
        user_id, movie_id = checked_user(user), self.find_movie(title)
        stars = self._expected(user_id, {}, [movie_id])[0]
        self._serve(METHODS[method](self._reader).parts(Person(user_id)))
        kind = {"neighbours": "user", "community": "community"}.get(method, "movie")
        stones = self._stones(method, user_id, movie_id, n)
        return {"movieId": movie_id, "stars": stars, "paths": [{"kind": kind} | stone for stone in stones]}

    def _expected(
        self, user_id: str | None, given: Mapping[str, float], movie_ids: Sequence[str]
    ) -> list[float]:
        stored = {} if user_id is None else self._reader.history(user_id)
        self._serve(["stars"])
        history = {**stored, **given}
        return self._from_one_build(lambda: predict_stars(self._reader, history, movie_ids), ask=False)

    def _stones(self, method: str, user_id: str, movie_id: str, n: int) -> list[Row]:
        reader, person = self._reader, Person(user_id)
        database, parts = reader.database, reader.state.parts
        if method == "items":
            return [
                {"id": row["movieId"], "name": row["title"], "stars": row["stars"], "share": row["share"]}
                for row in reader.run("explain", userId=user_id, movieId=movie_id, n=n)
            ]
        if method == "content":
            return paths.through_resemblance(database, parts["content"], user_id, movie_id, n)
        if method == "neighbours":
            part = parts["similarity"]
            alike = alike_to(reader, person).to_dict() if needs_first_hop(reader, person, part) else {}
            return paths.through_neighbours(database, part, user_id, alike, movie_id, n)
        if method == "community":
            part = reader.grouping(None)
            return paths.through_communities(
                database, part, own_communities(reader, person, part), movie_id, n
            )
        return []
