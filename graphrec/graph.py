"""The Python API. Each method documents a feature and hands the work to that feature's folder."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

import pandas as pd

from graphrec import serving
from graphrec.admin import backups, building, reset, status
from graphrec.admin import query as querying
from graphrec.admin.status import BrowserLogin
from graphrec.audience import clusters, groupings, network
from graphrec.audience import communities as clique_communities
from graphrec.audience.clusters import Count, Names
from graphrec.checks import FilePath, Id
from graphrec.connection import Connection
from graphrec.data import browsing, entries, exporting, loading, titles
from graphrec.recommend import evaluating, lists, similar, stars
from graphrec.recommend.evaluating import Table
from graphrec.recommend.filters import Filters
from graphrec.recommend.lists import Choices
from graphrec.recommend.methods import community
from graphrec.report import reporting
from graphrec.session import Session
from graphrec.store.database import Row

if TYPE_CHECKING:
    import networkx as nx


class Graph:
    """One graph in Neo4j.

    With `uri`, or with NEO4J_URI set and no `home`, that server is used. Otherwise the graph lives in
    `home`, and its own server starts on first use and is left running. `adopt` allows building on someone
    else's graph.
    """

    def __init__(
        self,
        home: FilePath | None = None,
        *,
        uri: str | None = None,
        username: str = "neo4j",
        password: str = "",
        database: str | None = None,
        adopt: bool = False,
    ) -> None:
        self.session = Session(Connection(home, uri, username, password, database), adopt=adopt)

    def close(self) -> None:
        """Close the connections. The server keeps running, and the next call connects again."""
        if self.session.service:
            self.session.service.stop()
        self.session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def load_movielens(
        self, path: FilePath | None = None, variant: str | None = None, *, build: bool = True
    ) -> pd.DataFrame:
        """Load MovieLens from a folder or zip, or download a `variant` (by default "100k").

        Returns how many rows of each table were added, changed and skipped. Unless `build` is false,
        it ends by building what the default method needs.
        """
        return loading.load_movielens(self.session, path, variant, build=build)

    def load_ratings(
        self,
        ratings: FilePath | pd.DataFrame,
        *,
        movies: FilePath | pd.DataFrame | None = None,
        users: FilePath | pd.DataFrame | None = None,
        scale: tuple[float, float] | str | None = None,
        columns: Mapping[str, str] | None = None,
        merge: bool = False,
        build: bool = True,
    ) -> pd.DataFrame:
        """Load a table of user, item and, if present, rating and time. A later one adds to the graph.

        `scale` is the lowest and highest rating, where they are not stars; once a file has needed it, every
        later one must give it. `columns` maps "user", "item", "rating" and "timestamp" to unusual headers.
        `merge` says that the ids mean the same as those of another data set in the graph. Returns the same
        summary as `load_movielens`.
        """
        return loading.load_ratings(
            self.session,
            ratings,
            movies=movies,
            users=users,
            scale=scale,
            columns=columns,
            merge=merge,
            build=build,
        )

    def load_history(self, path: FilePath, user: Id = "me") -> pd.DataFrame:
        """Make a Letterboxd, IMDb or MovieLens.org export one user's ratings, watched list and watchlist.

        Returns a row for each film: title, year, rating, outcome ("rated", "watched", "wants", "dismissed",
        "unmatched" or "skipped"), and its movieId or the reason that it has none.
        """
        return loading.load_history(self.session, path, user)

    def load_imdb(
        self,
        path: FilePath | None = None,
        *,
        min_votes: int = 1000,
        add_movies: bool = True,
        build: bool = True,
    ) -> pd.DataFrame:
        """Add IMDb's people and public ratings to the graph's movies, from a folder or else by download.

        With `add_movies`, its other films with `min_votes` or more are added too.
        """
        return loading.load_imdb(self.session, path, min_votes=min_votes, add_movies=add_movies, build=build)

    def load_tmdb(self, path: FilePath, *, add_movies: bool = True, build: bool = True) -> pd.DataFrame:
        """Add TMDB 5000's people, keywords, plots and companies, and with `add_movies` its other films."""
        return loading.load_tmdb(self.session, path, add_movies=add_movies, build=build)

    def build(self) -> pd.DataFrame:
        """Rebuild whatever is stale, with its own parameters, and whatever the default method lacks."""
        return building.build(self.session)

    def build_items(self) -> pd.DataFrame:
        """Learn the SUGGESTS edges anew, with popularity and the newcomers' favourites."""
        return building.build_items(self.session)

    def build_content(self, *, facet: str | None = None, metric: str | None = None) -> pd.DataFrame:
        """Link each movie to those that most resemble it. See `similar` for `facet` and `metric`."""
        return building.build_content(self.session, facet=facet, metric=metric)

    def build_similarity(
        self, *, raw: bool = False, neighbours: int | None = None, threshold: float | None = None
    ) -> pd.DataFrame:
        """Link each user to the most similar others by cosine, and each demographic profile likewise.

        `raw` compares the stars themselves, not 32 taste factors. With neither `neighbours` nor
        `threshold`, the number of neighbours is chosen so that communities at k = 11 come out well.
        """
        return building.build_similarity(self.session, raw=raw, neighbours=neighbours, threshold=threshold)

    def recommend(
        self,
        user: Id | None = None,
        *,
        like: Id | Iterable[Id] = (),
        dislike: Id | Iterable[Id] = (),
        ratings: Mapping[Any, float] | None = None,
        age: int | None = None,
        gender: str | None = None,
        occupation: str | None = None,
        method: str = "items",
        n: int = 10,
        watchlist: bool = False,
        grouped: bool = False,
        **choices: Unpack[Choices],
    ) -> pd.DataFrame:
        """The best `n` unseen movies, each with its reason.

        They are for a stored `user`; for the titles in `like`, `dislike` and `ratings` (stars by title),
        alone or on top of a user's own; or for a newcomer's `age`, `gender` and `occupation`.
        `watchlist` ranks only what the user wants to see. With `grouped`, the content method lists `n` movies
        for each of the three best-rated. See `Choices` for the rest.
        """
        return lists.recommend(
            self.session,
            user,
            like=like,
            dislike=dislike,
            ratings=ratings,
            age=age,
            gender=gender,
            occupation=occupation,
            method=method,
            n=n,
            watchlist=watchlist,
            grouped=grouped,
            **choices,
        )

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
        reasons: bool = False,
        **choices: Unpack[Choices],
    ) -> list[Row]:
        """The rows of `recommend`, without the cost of a frame. `ratings` are pairs of a title and stars.

        With `stars`, each row also has the stars that the person is expected to give. With `reasons`, it has
        its `reason` as data: a `kind`, and the `paths` that `because` names.
        """
        return lists.recommend_rows(
            self.session,
            user,
            ratings=ratings,
            age=age,
            gender=gender,
            occupation=occupation,
            method=method,
            n=n,
            watchlist=watchlist,
            stars=stars,
            reasons=reasons,
            **choices,
        )

    def recommend_all(
        self, *, method: str = "items", n: int = 10, **choices: Unpack[Choices]
    ) -> pd.DataFrame:
        """Every user's list, the same as `recommend` gives for each, and much sooner."""
        return lists.recommend_all(self.session, method=method, n=n, **choices)

    def explain(self, user: Id, title: Id, n: int = 10) -> pd.DataFrame:
        """The user's liked movies that lead to a movie, with each one's share of its score.

        `people` is how many rated both movies, and `byContent` marks a path that rests on their content.
        """
        return lists.explain(self.session, user, title, n)

    def outlook(self, user: Id, title: Id, *, method: str = "items", n: int = 5) -> dict[str, Any]:
        """A user's expected `stars` for a movie, and the `n` strongest `paths` by which a method leads to it.

        A path has the kind ("movie", "user" or "community"), id and name of what it leads through, the stars
        on its RATED edge, and its share of the score.
        """
        return lists.outlook(self.session, user, title, method=method, n=n)

    def predict(self, user: Id, titles: Id | Iterable[Id]) -> pd.DataFrame:
        """The stars that a user is expected to give to each movie."""
        return stars.predict(self.session, user, titles)

    def similar(
        self,
        title: Id,
        *,
        by: str | None = None,
        n: int = 10,
        facet: str | None = None,
        metric: str | None = None,
        **filters: Unpack[Filters],
    ) -> pd.DataFrame:
        """A movie's nearest others, in `recommend`'s columns.

        `by` is "content" or "audience"; by default, whichever the graph knows more of for this movie.
        Content can be narrowed to a `facet` (story, cast or production), or measured by a `metric` (cosine,
        taxicab, euclidean or sum).
        """
        return similar.similar(self.session, title, by=by, n=n, facet=facet, metric=metric, **filters)

    def evaluate(
        self,
        methods: str | Iterable[str] = ("items", "neighbours", "community", "popular"),
        *,
        split: str | None = None,
        n: int = 10,
        seed: int = 0,
        share: float | None = None,
        known: int | None = None,
        train: Table | None = None,
        test: Table | None = None,
        scale: str | tuple[float, float] | None = None,
        plot: FilePath | None = None,
    ) -> pd.DataFrame:
        """Train each method on some ratings, and measure its top `n` on the others.

        `split` is "random" (the default), "latest" (each user's), "time" (one moment for all) or "new-users"
        (who keep `known` ratings, by default none), and holds back `share`, by default 0.2. Or give the
        `test` ratings: the rest of the graph is then the training part, unless `train` is given too, which
        needs no database.
        Returns method, metric, value, low, high (a 95% interval) and users, and draws them in `plot`.
        """
        return evaluating.evaluate(
            self.session,
            methods,
            split=split,
            n=n,
            seed=seed,
            share=share,
            known=known,
            train=train,
            test=test,
            scale=scale,
            plot=plot,
        )

    def search(self, text: str, n: int = 10) -> pd.DataFrame:
        """The movies that best fit some text, forgiving case, accents, articles and typos."""
        return titles.search(self.session, text, n)

    def find_movie(self, title: Id) -> str:
        """The movieId that a title means. A year, or an id in its place, settles an ambiguous one."""
        return titles.find_movie(self.session, title)

    def movie(self, title: Id) -> dict[str, Any]:
        """A movie's details. What is unknown is None, or an empty list.

        movieId, title, year, otherTitles, genres, tags, directors, writers, cast, companies, plot, runtime,
        ratings (how many), meanRating, imdbId, imdbRating, imdbVotes, tmdbId, tmdbRating and tmdbVotes.
        """
        return browsing.movie(self.session, title)

    def search_rows(self, text: str, n: int = 10) -> list[Row]:
        """What `search` finds, with genres."""
        return browsing.search_rows(self.session, text, n)

    def with_genres(self, rows: Iterable[Mapping[str, Any]]) -> list[Row]:
        """Rows that have a movieId, each with its movie's title, year and genres."""
        return browsing.with_genres(self.session, rows)

    def starters(self, n: int = 24) -> list[Row]:
        """Up to 100 well-known movies of many genres and decades, for a newcomer to choose from."""
        return browsing.starters(self.session, n)

    def catalogue(self) -> dict[str, Any]:
        """The counts of users, movies and ratings, the genres, and the firstYear and lastYear."""
        return browsing.catalogue(self.session)

    def rate(self, user: Id, title: Id, stars: float) -> pd.DataFrame:
        """Store a rating, creating the user if need be. Returns the movie that the title meant.

        Here, and in `unrate`, `mark` and `unmark`, a movie's id is written "id:50", or given as an int.
        """
        return entries.rate(self.session, user, title, stars)

    def unrate(self, user: Id, title: Id) -> pd.DataFrame:
        """Delete a rating. Loading its data set again does not bring it back."""
        return entries.unrate(self.session, user, title)

    def mark(self, user: Id, title: Id, kind: str) -> pd.DataFrame:
        """Mark a movie as "watched" or "dismissed", which keeps it out of lists, or as "wants"."""
        return entries.mark(self.session, user, title, kind)

    def unmark(self, user: Id, title: Id, kind: str) -> pd.DataFrame:
        """Take a mark back."""
        return entries.unmark(self.session, user, title, kind)

    def history(self, user: Id) -> pd.DataFrame:
        """What a user rated, watched, wants and dismissed, newest first."""
        return entries.history(self.session, user)

    def history_rows(self, user: Id) -> list[Row]:
        """The rows of `history`."""
        return entries.history_rows(self.session, user)

    def delete_user(self, user: Id) -> None:
        """Delete a user with their ratings, lists and tags. Only newer events bring the id back."""
        entries.delete_user(self.session, user)

    def communities(
        self,
        k: int | Literal["auto"] = 11,
        *,
        on: str = "ratings",
        method: str = "percolation",
        engine: str = "fast",
        name: str | None = None,
    ) -> pd.DataFrame:
        """Find k-clique communities (or with `method="cliques"`, maximal cliques), and store them.

        They replace the grouping of the same name, and become the one that `recommend` uses by default.
        "auto" takes the k from 3 to 14 whose communities recommend best on a validation split.
        """
        return clique_communities.communities(self.session, k, on=on, method=method, engine=engine, name=name)

    def sweep(
        self, ks: Iterable[int], *, on: str = "ratings", method: str = "percolation", engine: str = "fast"
    ) -> pd.DataFrame:
        """For each k: the communities' count, and the share of users in any and in the largest."""
        return clique_communities.sweep(self.session, ks, on=on, method=method, engine=engine)

    def grouping(self, name: str | None = None) -> pd.DataFrame:
        """A stored grouping (by default, the latest `communities` run) with its exact members."""
        return clique_communities.grouping(self.session, name)

    def similarity_graph(self, users: Id | Iterable[Id] | None = None) -> "nx.Graph":
        """The stored similarity edges among some users, or all, undirected, with their `score`."""
        return clique_communities.similarity_graph(self.session, users)

    def clusters(
        self,
        method: str = "kmeans",
        *,
        on: str | None = None,
        count: Count = "auto",
        genres: Names = None,
        tags: Names = None,
        seed: int = 0,
        name: str | None = None,
    ) -> pd.DataFrame:
        """Cluster the users, and store the result as the grouping `name` (by default, ON-METHOD).

        They are clustered `on` matrix "factors" (the default), or on their mean ratings over some
        "genres" or "tags". "auto" takes the count with the best silhouette.
        """
        return clusters.clusters(
            self.session, method, on=on, count=count, genres=genres, tags=tags, seed=seed, name=name
        )

    def compare_clusters(
        self,
        *,
        on: str | None = None,
        count: Count = "auto",
        genres: Names = None,
        tags: Names = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Every method's validity measures, time, and nDCG@10 on held-out ratings. Stores nothing.

        Lower is better for mse and daviesBouldin, and higher for the other measures.
        """
        return clusters.compare_clusters(
            self.session, on=on, count=count, genres=genres, tags=tags, seed=seed
        )

    def groupings(self) -> pd.DataFrame:
        """The stored groupings, oldest first. The `default` one serves when none is named."""
        return groupings.groupings(self.session)

    def drop_grouping(self, name: str) -> None:
        """Delete a grouping. If it was the default, the newest other takes over, clique communities first."""
        groupings.drop_grouping(self.session, name)

    def community_map(self, grouping: str | None = None) -> dict[str, Any]:
        """The communities as circles that never touch, with alike ones near each other. Plain data.

        `communities` has the 500 largest of `total`: community, label, size, genre, and x, y and radius in
        a box of `width` by `height`. `overlaps` has source, target and the number of `shared` members;
        on a crowded map, only each community's three largest.
        """
        return groupings.community_map(self.session, grouping)

    def community_cards(
        self, grouping: str | None = None, communities: Iterable[int] | None = None
    ) -> list[dict[str, Any]]:
        """A card of plain data for each community, or for those numbers.

        It has community, label, size and genre; the `favourites` and `genres` that most set it apart,
        with their shares; its members' `demographics`; and its `central` members, by degree.
        """
        return groupings.community_cards(self.session, grouping, communities)

    def community_card(self, community: int, grouping: str | None = None) -> dict[str, Any]:
        """One community's card, as in `community_cards`."""
        return groupings.community_card(self.session, community, grouping)

    def communities_of(self, user: Id, grouping: str | None = None) -> pd.DataFrame:
        """A user's communities. `membership` is "member", or "closest" for someone who is in none.

        For someone newer than the grouping, the closest is the one that `recommend` uses.
        """
        return community.communities_of(self.session, user, grouping)

    def sna(
        self, grouping: str | None = None, *, of: str = "communities", n: int | None = None
    ) -> pd.DataFrame:
        """Measure and store the centralities of the users and of a grouping's communities.

        Returns the table that `centralities` gives. Metrics that match the stored edges are kept.
        """
        return network.sna(self.session, grouping, of=of, n=n)

    def centralities(
        self, of: str = "users", *, grouping: str | None = None, user: Id | None = None, n: int | None = None
    ) -> pd.DataFrame:
        """Stored metrics, measured first if there are none. `sampled` marks estimates.

        They are `of` the "users" (highest betweenness first, or just one `user`), the "communities"
        (largest first), or the "pairs" of communities (most similar first).
        """
        return network.centralities(self.session, of, grouping=grouping, user=user, n=n)

    def rules(
        self,
        support: float | None = None,
        confidence: float = 0.5,
        *,
        max_length: int = 3,
        community: int | None = None,
        grouping: str | None = None,
        n: int | None = None,
    ) -> pd.DataFrame:
        """Apriori rules "who liked the antecedent also liked the consequent", highest lift first.

        They hold among all users, or among the exact members of one `community`. The default `support`
        is one that about 200 pairs of movies reach. A rule has at most `max_length` movies.
        """
        return network.rules(
            self.session,
            support,
            confidence,
            max_length=max_length,
            community=community,
            grouping=grouping,
            n=n,
        )

    def report(
        self,
        path: FilePath = "report.html",
        *,
        grouping: str | None = None,
        plots: str | None = "png",
        overwrite: bool = False,
    ) -> pd.DataFrame:
        """Write one self-contained HTML page about a grouping, and list the files written.

        The `plots` also go, as "png" or "svg", in a folder beside it, such as report-plots; None writes
        only the page. A file that is not an earlier report is replaced only with `overwrite`.
        """
        return reporting.report(self.session, path, grouping=grouping, plots=plots, overwrite=overwrite)

    def query(
        self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> pd.DataFrame:
        """Run a shipped query by name, or any Cypher. Without `write`, the server refuses every change.

        A shipped query that reads centralities has them measured first if there are none.
        """
        return querying.query(self.session, query, parameters, write=write)

    def queries(self) -> pd.DataFrame:
        """The shipped queries: name, parameters and what each returns."""
        return querying.queries(self.session)

    def query_text(self, name: str) -> str:
        """A shipped query's Cypher, for use with any other client."""
        return querying.query_text(self.session, name)

    def table(self, what: str, *, user: Id | None = None, grouping: str | None = None) -> pd.DataFrame:
        """One of the graph's tables.

        "ratings", "movies" and "users" are as `load_ratings` takes them, and a `user`'s "history" as
        `load_history` does. "groupings" has each community's users, for all or for one `grouping`.
        "similarity" has the edges between users, and "items" and "content" those between movies.
        """
        return exporting.table(self.session, what, user=user, grouping=grouping)

    def export(
        self,
        what: str,
        path: FilePath,
        *,
        user: Id | None = None,
        grouping: str | None = None,
        overwrite: bool = False,
    ) -> pd.DataFrame:
        """Write a `table` as .csv, .csv.gz or .parquet or, if it holds edges, as .graphml."""
        return exporting.export(self.session, what, path, user=user, grouping=grouping, overwrite=overwrite)

    def start(self) -> str:
        """Start the local server if need be, or check the one that was named. Returns its address."""
        return status.start(self.session)

    def stop(self) -> bool:
        """Stop the local server. Returns whether it was running."""
        return status.stop(self.session)

    def status(self) -> pd.DataFrame:
        """The server, the data and each derived part, as `item` and `value`. It starts nothing."""
        return status.status(self.session)

    def environment(self) -> dict[str, str]:
        """The variables with which any other program can reach this graph."""
        return status.environment(self.session)

    def browser(self) -> BrowserLogin:
        """Where Neo4j Browser is, with graphrec's guide and style, and how to log in."""
        return status.browser(self.session)

    def backup(self, path: FilePath, *, overwrite: bool = False) -> pd.DataFrame:
        """Save the whole graph in one file. Jobs and new ratings wait meanwhile. Returns what was saved."""
        return backups.backup(self.session, path, overwrite=overwrite)

    def restore(self, path: FilePath, *, replace: bool | Callable[[str], bool] = False) -> pd.DataFrame:
        """Make the graph what it was at a backup. The old graph goes only once the new one is whole.

        A graph that holds data is refused without `replace`. As a function, that is told what would be
        lost, and decides. Users who have been deleted since the backup stay deleted.
        """
        return backups.restore(self.session, path, replace=replace)

    def purge(self) -> None:
        """Rewrite the local graph's files and drop its logs, so that nothing deleted stays in them.

        Neo4j only marks a deleted record as free. Jobs and new ratings wait, and then the server restarts.
        """
        backups.purge(self.session)

    def describe_reset(self) -> str | None:
        """What `reset` would remove, or None if there is nothing."""
        return reset.describe_reset(self.session)

    def reset(self) -> None:
        """Empty the graph, even a broken one. An adopted or remote one loses only what graphrec added."""
        reset.reset(self.session)

    def prepare_to_serve(self) -> None:
        """Build whatever the methods, the map and the centralities lack, and read their edges into memory.

        From now on this `Graph` scores lists with those matrices, runs no jobs and starts no server. A call
        that finds a part missing, as after a new load, raises `NotReadyError` while the part is built in the
        background.
        """
        serving.prepare_to_serve(self.session)
