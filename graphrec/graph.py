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
from graphrec.data import events as event_logs
from graphrec.data import movies as films
from graphrec.recommend import evaluating, explaining, lists, similar, stars, tuning
from graphrec.recommend.asking import Choices
from graphrec.recommend.evaluating import Table
from graphrec.recommend.filters import Filters
from graphrec.recommend.methods import community
from graphrec.recommend.trends import Moment
from graphrec.report import reporting
from graphrec.session import Session
from graphrec.store.database import Row

if TYPE_CHECKING:
    import networkx as nx

    from graphrec.evaluation.outside import Model


class Graph:
    """One graph in Neo4j. It can be shared between threads.

    A `user` is an id, as text or a number. A `title` is written as people type it, with a year if several
    movies have it, or is an id such as "id:50". A `grouping` is a name from `groupings`, by default that of
    the latest `communities` run. Every error that is meant for users derives from `GraphrecError`.

    In the methods' examples, `graph` holds MovieLens 100K, and `small` is a small graph to experiment on.

    Parameters
    ----------
    home : path, optional
        The folder of a local graph, by default GRAPHREC_HOME or else one in the user's data folder. Its own
        server starts on first use and is left running.
    uri, username, password, database : str, optional
        Another server to use. With neither `home` nor `uri`, they are taken from the NEO4J_* variables.
    adopt : bool
        Allow building on a graph that graphrec did not load.

    Examples
    --------
    >>> with Graph() as films:
    ...     films.movie("Fargo")["year"]
    1996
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
        """Close the connections. The server keeps running, and the next call connects again.

        Examples
        --------
        >>> small.close()
        """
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
        """Load MovieLens. Loading the same files again changes nothing.

        Parameters
        ----------
        path : path, optional
            A folder or zip. Without one, the data set is downloaded.
        variant : str, optional
            What to download: "100k" (the default), "1m", "10m", "20m", "25m", "32m" or "small".
        build : bool
            End by building what the default method needs.

        Returns
        -------
        pandas.DataFrame
            For each `table`, how many rows were `added`, `changed` and `skipped`.

        Raises
        ------
        InputError
            If a file cannot be read. Nothing is loaded then.

        Examples
        --------
        >>> print(graph.load_movielens("ml-100k", build=False)["added"].sum())
        0

        References
        ----------
        Harper and Konstan (2015). The MovieLens datasets: history and context.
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
        """Load anyone's table of ratings. A later one adds to the graph.

        Parameters
        ----------
        ratings : path or pandas.DataFrame
            User, item and, if present, rating and time. With no rating, every row is a like. It may also be
            the folder or zip of a RecBole data set, or of Kaggle's The Movies Dataset.
        movies, users : path or pandas.DataFrame, optional
            Titles, years and genres; and ages, genders and occupations.
        scale : (float, float) or str, optional
            The lowest and highest rating, where they are not stars. Once a file has needed it, every later
            one must give it.
        columns : mapping, optional
            Unusual headers, by "user", "item", "rating" or "timestamp".
        merge : bool
            The ids mean the same as those of another data set in the graph.
        build : bool
            End by building what the default method needs.

        Returns
        -------
        pandas.DataFrame
            As for `load_movielens`.

        Examples
        --------
        >>> ratings = pd.DataFrame({"user": ["ann", "bob"], "item": [1, 2], "rating": [5, 3.5]})
        >>> print(small.load_ratings(ratings, merge=True, build=False).set_index("table")["added"]["ratings"])
        2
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

    def load_events(
        self,
        events: FilePath | pd.DataFrame,
        *,
        movies: FilePath | pd.DataFrame | None = None,
        columns: Mapping[str, str] | None = None,
        words: Mapping[str, str] | None = None,
        merge: bool = False,
        build: bool = True,
    ) -> pd.DataFrame:
        """Load a log of what people played, finished, liked and rated.

        Parameters
        ----------
        events : path or pandas.DataFrame
            User, item and any of time, event, progress, plays and rating.
        movies : path or pandas.DataFrame, optional
            The catalogue, as for `load_movies`.
        words : mapping, optional
            What the log's own words mean: "play", "finish", "like", "dislike", "rate" or "ignore".
        columns, merge, build
            As for `load_ratings`.

        Returns
        -------
        pandas.DataFrame
            As for `load_movielens`.

        Examples
        --------
        >>> log = pd.DataFrame({"user": ["cy"], "item": [1], "event": ["ended"], "time": ["2001-09-09"]})
        >>> summary = small.load_events(log, words={"ended": "finish"}, merge=True, build=False)
        >>> small.history("cy")["title"].tolist()
        ['The Matrix']
        """
        return event_logs.load_events(
            self.session, events, movies=movies, columns=columns, words=words, merge=merge, build=build
        )

    def load_movies(
        self,
        movies: FilePath | pd.DataFrame,
        *,
        columns: Mapping[str, str] | None = None,
        merge: bool = False,
        build: bool = True,
    ) -> pd.DataFrame:
        """Add and correct films. They need no ratings to be listed.

        Parameters
        ----------
        movies : path or pandas.DataFrame
            Item, and any of title, year, genres, plot, people, runtime and dates of availability.
        columns, merge, build
            As for `load_ratings`.

        Returns
        -------
        pandas.DataFrame
            As for `load_movielens`.

        Examples
        --------
        >>> films = pd.DataFrame({"item": [900], "title": ["Salt Road"], "year": [2024]})
        >>> summary = small.load_movies(films, merge=True, build=False)
        >>> small.find_movie("Salt Road")
        '900'
        """
        return films.load_movies(self.session, movies, columns=columns, merge=merge, build=build)

    def hide(self, titles: Id | Iterable[Id], *, undo: bool = False) -> pd.DataFrame:
        """Keep movies out of every list. Their ratings still teach.

        Parameters
        ----------
        titles : title or titles
            Written as for `rate`.
        undo : bool
            Let them back.

        Returns
        -------
        pandas.DataFrame
            movieId, title, year and hidden.

        Examples
        --------
        >>> small.hide("Salt Road")["hidden"].tolist()
        [True]
        """
        return films.hide(self.session, titles, undo=undo)

    def load_history(self, path: FilePath, user: Id = "me", *, add_movies: bool = True) -> pd.DataFrame:
        """Make someone's export from a film site their ratings, watched list and watchlist.

        Parameters
        ----------
        path : path
            An export from Letterboxd, IMDb, Netflix, Trakt, TMDB or MovieLens.org.
        user : id
            Whose they become. If a Netflix export holds several profiles, it also names the one to read.
        add_movies : bool
            With a token in GRAPHREC_TMDB_TOKEN, add the films that the catalogue lacks from TMDB.

        Returns
        -------
        pandas.DataFrame
            A row for each film: title, year, rating, outcome ("rated", "liked", "disliked", "watched",
            "wants", "dismissed", "unsure", "unmatched" or "skipped"), its movieId or the reason that it has
            none, takenAs (the catalogue's title and year, where the match is only near), candidates (each a
            dict of movieId, title and year), kind (what the export says), timestamp and changed.

        Examples
        --------
        >>> small.load_history("letterboxd").set_index("title")["outcome"]["The Matrix"]
        'rated'
        """
        return loading.load_history(self.session, path, user, add_movies=add_movies)

    def load_imdb(
        self,
        path: FilePath | None = None,
        *,
        min_votes: int = 1000,
        add_movies: bool = True,
        build: bool = True,
    ) -> pd.DataFrame:
        """Add IMDb's people and public ratings to the graph's movies.

        Parameters
        ----------
        path : path, optional
            A folder of IMDb's files. Without one, they are downloaded.
        min_votes : int
            How many votes a film needs to be added.
        add_movies : bool
            Also add the films that the graph lacks.
        build : bool
            End by building what the default method needs.

        Returns
        -------
        pandas.DataFrame
            As for `load_movielens`.

        Examples
        --------
        >>> summary = small.load_imdb("imdb", build=False)
        >>> small.movie("Amelie")["imdbRating"]
        8.3
        """
        return loading.load_imdb(self.session, path, min_votes=min_votes, add_movies=add_movies, build=build)

    def load_tmdb(
        self, path: FilePath | None = None, *, api: bool = False, add_movies: bool = True, build: bool = True
    ) -> pd.DataFrame:
        """Add TMDB's people, keywords, plots and companies to the graph's movies.

        Parameters
        ----------
        path : path, optional
            The folder or zip of TMDB 5000, or of Kaggle's The Movies Dataset.
        api : bool
            In place of files, ask TMDB's API about the graph's movies. It adds posters too, but no movies,
            and needs a token in GRAPHREC_TMDB_TOKEN.
        add_movies, build : bool
            As for `load_imdb`.

        Returns
        -------
        pandas.DataFrame
            As for `load_movielens`.

        Examples
        --------
        >>> summary = small.load_tmdb("tmdb", build=False)
        >>> small.movie("Amelie")["companies"]
        ['UGC']
        """
        return loading.load_tmdb(self.session, path, api=api, add_movies=add_movies, build=build)

    def build(self) -> pd.DataFrame:
        """Rebuild whatever is stale, with its own parameters, and whatever the default method lacks.

        Returns
        -------
        pandas.DataFrame
            Each derived `part`, whether it was `built` now, and its number of `edges`.

        Examples
        --------
        >>> small.build().query("built")["part"].tolist()
        [...'items'...]
        """
        return building.build(self.session)

    def build_items(
        self, *, as_of: Moment | None = None, defaults: bool = False, **settings: float
    ) -> pd.DataFrame:
        """Learn the SUGGESTS edges anew, with popularity, the trends and the newcomers' favourites.

        Parameters
        ----------
        as_of : date, optional
            The moment to build for, by default the clock. Later runs of `build` keep it.
        defaults : bool
            Forget the settings of earlier builds and of `tune`.
        **settings
            Any of the fields of `ItemsConfig`, such as `ridge` or `edges`. Later builds keep them.

        Returns
        -------
        pandas.DataFrame
            As for `build`.

        Examples
        --------
        >>> sorted(small.build_items().query("built")["part"])
        ['audiences', 'items', 'popularity', 'trending']

        References
        ----------
        Steck (2019). Embarrassingly shallow autoencoders for sparse data. The model is a sparse relative.
        """
        return building.build_items(self.session, as_of=as_of, defaults=defaults, **settings)

    def build_trending(self, *, as_of: Moment | None = None) -> pd.DataFrame:
        """Renew what is trending, without learning the edges again.

        Parameters
        ----------
        as_of : date, optional
            The moment to build for, by default the clock.

        Returns
        -------
        pandas.DataFrame
            As for `build`.

        Examples
        --------
        >>> small.build_trending().query("built")["part"].tolist()
        ['trending']
        """
        return building.build_trending(self.session, as_of=as_of)

    def tune(self, seconds: float = 300, *, trials: int | None = None, seed: int = 0) -> pd.DataFrame:
        """Search the default method's settings, and build with them if they win by more than noise.

        The win is measured on ratings that the search did not see.

        Parameters
        ----------
        seconds : float
            How long to search.
        trials : int, optional
            The most sets of settings to try.
        seed : int

        Returns
        -------
        pandas.DataFrame
            Each `setting` with its `default` and `tuned` value, and whether that was `stored`.

        Examples
        --------
        >>> list(small.tune(trials=2))
        ['setting', 'default', 'tuned', 'stored']
        """
        return tuning.tune(self.session, seconds, trials=trials, seed=seed)

    def build_content(self, *, facet: str | None = None, metric: str | None = None) -> pd.DataFrame:
        """Link each movie to those that most resemble it.

        Parameters
        ----------
        facet, metric : str, optional
            As for `similar`.

        Returns
        -------
        pandas.DataFrame
            As for `build`.

        Examples
        --------
        >>> small.build_content().query("built")["part"].tolist()
        ['content']
        """
        return building.build_content(self.session, facet=facet, metric=metric)

    def build_about(self, *, model: FilePath | None = None) -> pd.DataFrame:
        """Embed the movies whose text has changed, for `recommend(about=...)`, which also does so itself.

        Parameters
        ----------
        model : path, optional
            A folder with `tokenizer.json` and a sentence model in ONNX form, for this and later builds.
            The default model is downloaded once from Hugging Face.

        Returns
        -------
        pandas.DataFrame
            As for `build`.

        Raises
        ------
        RefusedError
            If the graph has no plots, tags or people, or the model cannot be downloaded.

        Examples
        --------
        >>> graph.build_about()
        Traceback (most recent call last):
        graphrec.errors.RefusedError: This graph has no plots, tags or people to match a description with...
        """
        return building.build_about(self.session, model=model)

    def build_similarity(
        self,
        *,
        raw: bool = False,
        neighbours: int | None = None,
        threshold: float | None = None,
        keep_dates: bool = False,
    ) -> pd.DataFrame:
        """Link each user to the most similar others by cosine, and each demographic profile likewise.

        Parameters
        ----------
        raw : bool
            Compare the stars themselves, not 32 taste factors.
        neighbours : int, optional
            How many others to link each user to. With neither this nor `threshold`, it is chosen so that
            communities at k = 11 come out well.
        threshold : float, optional
            The least cosine of a link.
        keep_dates : bool
            Leave in what users share only because they were active at the same time.

        Returns
        -------
        pandas.DataFrame
            As for `build`.

        Examples
        --------
        >>> sorted(small.build_similarity(neighbours=15).query("built")["part"])
        ['profiles', 'similarity']
        """
        return building.build_similarity(
            self.session, raw=raw, neighbours=neighbours, threshold=threshold, keep_dates=keep_dates
        )

    def recommend(
        self,
        user: Id | Iterable[Id] | None = None,
        *,
        about: str | None = None,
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
        """The best movies that someone has not seen, each with its reason.

        Parameters
        ----------
        user : id or ids, optional
            A stored user, or several who watch together.
        about : str, optional
            What the movie should be about, or who made it, in your own words. Alone, or with anyone's taste.
        like, dislike : title or titles
            Alone, or on top of a user's own ratings. Nothing is stored.
        ratings : mapping, optional
            The same, as stars by title.
        age, gender, occupation : optional
            For a newcomer who has rated nothing.
        method : str
            "items", or another of the methods that `graphrec recommend --help` lists.
        n : int
            The length of the list.
        watchlist : bool
            Rank only what the user wants to see.
        grouped : bool
            With the content method, list `n` movies for each of the three best-rated.
        **choices
            The filters `genres`, `without_genres`, `tags`, `people`, `from_year`, `to_year`, `min_runtime`,
            `max_runtime`, `only`, `exclude` and `obscurity` (see `Filters`), and the settings that only some
            methods take (see `Choices`).

        Returns
        -------
        pandas.DataFrame
            userId, rank, movieId, title, year, score and because, best first.

        Raises
        ------
        NotFoundError
            If the user, a title, a genre, a tag or a person is unknown.
        AmbiguousTitleError
            If a title fits several movies.

        Examples
        --------
        >>> graph.recommend(like="Star Wars", from_year=1982, n=1)[["title", "because"]]
                        title              because
        0  Return of the Jedi  you liked Star Wars
        >>> len(graph.recommend("196", genres="Comedy", n=5))
        5
        """
        return lists.recommend(
            self.session,
            user,
            about=about,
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
        user: Id | Iterable[Id] | None = None,
        *,
        about: str | None = None,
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
        """The rows of `recommend`, without the cost of a frame.

        Parameters
        ----------
        user, about, age, gender, occupation, method, n, watchlist, **choices
            As for `recommend`.
        ratings : pairs of a title and stars
            Alone, or on top of a user's own.
        stars : bool
            Add the `stars` that the person is expected to give.
        reasons : bool
            Add the `reason` as data: a `kind`, and the `paths` that `because` names.

        Returns
        -------
        list of dict

        Examples
        --------
        >>> reason = graph.recommend_rows(ratings=[("Star Wars", 5)], reasons=True)[0]["reason"]
        >>> reason["kind"], [path["name"] for path in reason["paths"]]
        ('movie', ['Star Wars'])
        """
        return lists.recommend_rows(
            self.session,
            user,
            about=about,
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
        """Every user's list, the same as `recommend` gives for each, and much sooner.

        Parameters
        ----------
        method, n, **choices
            As for `recommend`.

        Returns
        -------
        pandas.DataFrame
            In `recommend`'s columns.

        Raises
        ------
        LimitError
            If that would be over 25 million rows.

        Examples
        --------
        >>> graph.recommend_all(n=3).query("userId == '196'")["rank"].tolist()
        [1, 2, 3]
        """
        return lists.recommend_all(self.session, method=method, n=n, **choices)

    def explain(self, user: Id, title: Id, n: int = 10) -> pd.DataFrame:
        """The user's liked movies that lead to a movie, strongest first.

        Parameters
        ----------
        user : id
        title : title
            Any movie, in the user's list or not.
        n : int
            The most paths to give.

        Returns
        -------
        pandas.DataFrame
            movieId, title, the user's `stars`, and the path's `share` of the score. `people` is how many
            rated both movies, and `byContent` marks a path that rests on their content.

        Examples
        --------
        >>> graph.explain("1", "Return of the Jedi", n=1)[["title", "stars"]]
               title  stars
        0  Star Wars    5.0
        """
        return explaining.explain(self.session, user, title, n)

    def outlook(self, user: Id, title: Id, *, method: str = "items", n: int = 5) -> dict[str, Any]:
        """What a user is expected to make of one movie, and why.

        Parameters
        ----------
        user : id
        title : title
        method : str
            Whose paths to give.
        n : int
            The most paths to give.

        Returns
        -------
        dict
            movieId, the expected `stars`, and the strongest `paths`. A path has the kind ("movie", "user" or
            "community"), id and name of what it leads through, the stars on its RATED edge, and its share
            of the score.

        Examples
        --------
        >>> graph.outlook("1", "Return of the Jedi")["paths"][0]["name"]
        'Star Wars'
        """
        return explaining.outlook(self.session, user, title, method=method, n=n)

    def predict(self, user: Id, titles: Id | Iterable[Id]) -> pd.DataFrame:
        """The stars that a user is expected to give to some movies.

        Parameters
        ----------
        user : id
        titles : title or titles

        Returns
        -------
        pandas.DataFrame
            userId, movieId, title, year and stars.

        Examples
        --------
        >>> graph.predict("196", ["Fargo", "Toy Story"])["stars"].between(3, 5).tolist()
        [True, True]
        """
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
        """A movie's nearest others.

        Parameters
        ----------
        title : title
        by : {"content", "audience"}, optional
            By default, whichever the graph knows more of for this movie.
        n : int
            The length of the list.
        facet : {"story", "cast", "production"}, optional
            Compare only that side of the content.
        metric : {"cosine", "taxicab", "euclidean", "sum"}, optional
            Measure content by one of the distances of the paper below.
        **filters
            As for `recommend`.

        Returns
        -------
        pandas.DataFrame
            In `recommend`'s columns.

        Examples
        --------
        >>> graph.similar("Star Wars", by="audience", n=1)["title"].tolist()
        ['Return of the Jedi']

        References
        ----------
        Rojek, Ochorok and Wiencis (2022), whose experiment is `reproduce("knn")`.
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
        models: "Mapping[str, Model] | None" = None,
        per_user: bool = False,
    ) -> pd.DataFrame:
        """Train each method on some ratings, and measure its lists on the others. Nothing is stored.

        Parameters
        ----------
        methods : str or strs
        n : int
            The length of the lists.
        split : str, optional
            What is held back: ratings at "random", each user's "latest", all after one "time", those of
            "new-users", or the latest ones, to "replay" in time order. The default is "replay" for a live
            audience, and otherwise "random".
        seed : int
        share : float, optional
            How much is held back, by default 0.2.
        known : int, optional
            How many ratings a new user keeps, by default none.
        train, test : path or pandas.DataFrame, optional
            Your own split. With only `test`, the rest of the graph is the training part. With both, no
            database is needed.
        scale : (float, float) or str, optional
            Their lowest and highest rating, where they are not stars.
        plot : path, optional
            Where to draw the result.
        models : mapping, optional
            Your own, by name. Each is a function of the training frame, the user ids and `n` that returns
            lists, or the lists themselves as a frame, a dict or a file. See `splits`.
        per_user : bool
            Return each user's scores in place of the summary.

        Returns
        -------
        pandas.DataFrame
            method, metric, value, low and high (a 95% interval), and users. `difference`, `difference_low`
            and `difference_high` compare each method with items, user by user.

        Examples
        --------
        >>> ndcg = small.evaluate(["items", "popular"]).query("metric == 'ndcg'")
        >>> ndcg.sort_values("value")["method"].tolist()
        ['popular', 'items']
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
            models=models,
            per_user=per_user,
        )

    def splits(
        self, split: str | None = None, *, seed: int = 0, share: float = 0.2, known: int | None = None
    ) -> pd.DataFrame:
        """The training and test ratings that `evaluate` uses, for training a model of your own.

        Parameters
        ----------
        split, seed, share, known
            As for `evaluate`.

        Returns
        -------
        pandas.DataFrame
            period, part ("train" or "test"), userId, movieId, rating and timestamp.

        Examples
        --------
        >>> sorted(set(small.splits("random")["part"]))
        ['test', 'train']
        """
        return evaluating.splits(self.session, split, seed=seed, share=share, known=known)

    def search(self, text: str, n: int = 10) -> pd.DataFrame:
        """The movies that best fit some text, forgiving case, accents, articles and typos.

        Parameters
        ----------
        text : str
        n : int
            The most movies to give.

        Returns
        -------
        pandas.DataFrame
            movieId, title and year.

        Examples
        --------
        >>> graph.search("godfathr", n=1)
          movieId          title  year
        0     127  The Godfather  1972
        """
        return titles.search(self.session, text, n)

    def find_movie(self, title: Id) -> str:
        """The movieId that a title means.

        Raises
        ------
        NotFoundError
            If no movie has that title. The message lists the closest.
        AmbiguousTitleError
            If several do. A year, or an id in the title's place, settles it.

        Examples
        --------
        >>> graph.find_movie("Sabrina (1954)")
        '486'
        """
        return titles.find_movie(self.session, title)

    def movie(self, title: Id) -> dict[str, Any]:
        """A movie's details.

        Returns
        -------
        dict
            movieId, title, year, otherTitles, genres, tags, directors, writers, cast, companies, plot,
            runtime, ratings (how many), meanRating, imdbId, imdbRating, imdbVotes, tmdbId, tmdbRating and
            tmdbVotes. What is unknown is None, or an empty list.

        Examples
        --------
        >>> sorted(graph.movie("Fargo")["genres"])
        ['Crime', 'Drama', 'Thriller']
        """
        return browsing.movie(self.session, title)

    def search_rows(self, text: str, n: int = 10) -> list[Row]:
        """What `search` finds, as a list of dicts, with genres.

        Examples
        --------
        >>> sorted(graph.search_rows("casablanca", n=1)[0]["genres"])
        ['Drama', 'Romance', 'War']
        """
        return browsing.search_rows(self.session, text, n)

    def with_genres(self, rows: Iterable[Mapping[str, Any]]) -> list[Row]:
        """Rows that have a movieId, each with its movie's title, year and genres.

        Examples
        --------
        >>> graph.with_genres([{"movieId": "1", "note": "for Sunday"}])[0]["title"]
        'Toy Story'
        """
        return browsing.with_genres(self.session, rows)

    def starters(self, n: int = 24) -> list[Row]:
        """Well-known movies of many genres and decades, for a newcomer to choose from.

        Parameters
        ----------
        n : int
            How many, up to 100.

        Returns
        -------
        list of dict
            As for `search_rows`.

        Examples
        --------
        >>> len(graph.starters(6))
        6
        """
        return browsing.starters(self.session, n)

    def catalogue(self) -> dict[str, Any]:
        """What the graph holds.

        Returns
        -------
        dict
            The counts of users, movies and ratings, the genres, and the firstYear and lastYear.

        Examples
        --------
        >>> graph.catalogue()["firstYear"]
        1922
        """
        return browsing.catalogue(self.session)

    def rate(self, user: Id, title: Id, stars: float, timestamp: int | None = None) -> pd.DataFrame:
        """Store a rating. It counts in the user's very next list.

        Parameters
        ----------
        user : id
            Created if need be.
        title : title
            A typo is not forgiven here, and an id is written "id:50" or given as an int.
        stars : float
            From 0.5 to 5.
        timestamp : int, optional
            When it was given, in seconds since 1970. By default, now.

        Returns
        -------
        pandas.DataFrame
            The movie that the title meant.

        Examples
        --------
        >>> small.rate("eve", "the matrix", 4.5)[["userId", "title", "year", "rating"]]
          userId       title  year  rating
        0    eve  The Matrix  1999     4.5
        """
        return entries.rate(self.session, user, title, stars, timestamp)

    def unrate(self, user: Id, title: Id) -> pd.DataFrame:
        """Delete a rating. Loading its data set again does not bring it back.

        The arguments and the result are as for `rate`.

        Raises
        ------
        NotFoundError
            If there is no such rating.

        Examples
        --------
        >>> small.unrate("eve", "the matrix")["title"].tolist()
        ['The Matrix']
        """
        return entries.unrate(self.session, user, title)

    def mark(self, user: Id, title: Id, kind: str) -> pd.DataFrame:
        """Note a movie for a user without rating it.

        Parameters
        ----------
        user, title
            As for `rate`.
        kind : {"watched", "dismissed", "wants"}
            The first two keep it out of the user's lists, and the last puts it on their watchlist.

        Returns
        -------
        pandas.DataFrame
            The movie that the title meant.

        Examples
        --------
        >>> marked = small.mark("eve", "Amelie", "wants")
        >>> small.recommend("eve", watchlist=True)["title"].tolist()
        ['Amélie']
        """
        return entries.mark(self.session, user, title, kind)

    def unmark(self, user: Id, title: Id, kind: str) -> pd.DataFrame:
        """Take a mark back. The arguments and the result are as for `mark`.

        Raises
        ------
        NotFoundError
            If there is no such mark.

        Examples
        --------
        >>> small.unmark("eve", "Amelie", "wants")["title"].tolist()
        ['Amélie']
        """
        return entries.unmark(self.session, user, title, kind)

    def history(self, user: Id) -> pd.DataFrame:
        """What a user rated, watched, wants and dismissed, newest first.

        Returns
        -------
        pandas.DataFrame
            movieId, title, year, kind, rating and timestamp.

        Examples
        --------
        >>> len(graph.history("196"))
        39
        """
        return entries.history(self.session, user)

    def history_rows(self, user: Id) -> list[Row]:
        """The rows of `history`, as a list of dicts.

        Examples
        --------
        >>> graph.history_rows("196")[0]["kind"]
        'rated'
        """
        return entries.history_rows(self.session, user)

    def delete_user(self, user: Id) -> None:
        """Delete a user with their ratings, lists and tags. Only newer events bring the id back.

        Examples
        --------
        >>> small.delete_user("eve")
        """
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
        """Find k-clique communities of similar users, and store them as the default grouping.

        A community is the union of the cliques of k users that can be reached from each other through
        k - 1 shared users. Communities can overlap. Their centralities are measured too, where that is quick.

        Parameters
        ----------
        k : int or "auto"
            "auto" takes the k from 3 to 14 whose communities recommend best on a validation split.
        on : {"ratings", "demographics"}
            What makes users similar.
        method : {"percolation", "cliques", "louvain"}
            With "cliques", each maximal clique of k or more users is a community. "louvain" gives Louvain's
            partition, and does not use k.
        engine : {"fast", "networkx"}
            Both give the same result.
        name : str, optional
            The grouping's name. One that has it already is replaced.

        Returns
        -------
        pandas.DataFrame
            As for `grouping`.

        Examples
        --------
        >>> sorted(set(small.communities(k=4)["genre"]))
        ['Comedy', 'Horror', 'Western']

        References
        ----------
        Palla, Derényi, Farkas and Vicsek (2005). Uncovering the overlapping community structure of complex
        networks in nature and society.
        """
        return clique_communities.communities(self.session, k, on=on, method=method, engine=engine, name=name)

    def sweep(
        self, ks: Iterable[int], *, on: str = "ratings", method: str = "percolation", engine: str = "fast"
    ) -> pd.DataFrame:
        """How the communities change with k. No grouping is stored.

        Parameters
        ----------
        ks : ints
        on, method, engine
            As for `communities`.

        Returns
        -------
        pandas.DataFrame
            For each `k`: the number of `communities`, and the share of users in any (`coverage`) and in the
            largest (`largestShare`).

        Examples
        --------
        >>> small.sweep(range(3, 7))["coverage"].is_monotonic_decreasing
        True
        """
        return clique_communities.sweep(self.session, ks, on=on, method=method, engine=engine)

    def grouping(self, name: str | None = None) -> pd.DataFrame:
        """A stored grouping, with its exact members.

        Returns
        -------
        pandas.DataFrame
            A row for each community: grouping, community (its number), label, size, genre, family,
            familyLabel, familySize, words, parent and members.

        Raises
        ------
        NotFoundError
            If there is no such grouping.

        Examples
        --------
        >>> communities = graph.grouping()
        >>> communities["members"].map(len).tolist() == communities["size"].tolist()
        True
        """
        return clique_communities.grouping(self.session, name)

    def similarity_graph(self, users: Id | Iterable[Id] | None = None) -> "nx.Graph":
        """The stored similarity edges among some users, or all.

        Returns
        -------
        networkx.Graph
            Undirected, with a `score` on each edge.

        Examples
        --------
        >>> small.similarity_graph().degree["1"] > 0
        True
        """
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
        """Cluster the users, and store the result as a grouping.

        Parameters
        ----------
        method : str
            "kmeans", "mini-batch-kmeans", "birch", "mean-shift", "affinity-propagation", "ward", "spectral"
            or "gaussian-mixture".
        on : {"factors", "genres", "tags"}, optional
            Matrix factors (the default), or each user's mean ratings over some genres or tags.
        count : int or "auto"
            The number of clusters. "auto" takes the one with the best silhouette.
        genres, tags : str or strs, optional
            Which ones to use. Naming them implies `on`.
        seed : int
        name : str, optional
            The grouping's name, by default ON-METHOD.

        Returns
        -------
        pandas.DataFrame
            As for `grouping`.

        Examples
        --------
        >>> small.clusters(on="genres", count=3)["grouping"].tolist()
        ['genres-kmeans', 'genres-kmeans', 'genres-kmeans']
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
        """Try every method of clustering. Nothing is stored.

        Parameters
        ----------
        on, count, genres, tags, seed
            As for `clusters`.

        Returns
        -------
        pandas.DataFrame
            Each method's validity measures, time, and nDCG@10 on held-out ratings. Lower is better for mse
            and daviesBouldin, and higher for the other measures.

        Examples
        --------
        >>> small.compare_clusters(on="genres", count=3)["method"].tolist()
        ['kmeans', 'mini-batch-kmeans', 'birch', ...]
        """
        return clusters.compare_clusters(
            self.session, on=on, count=count, genres=genres, tags=tags, seed=seed
        )

    def groupings(self) -> pd.DataFrame:
        """The stored groupings, oldest first.

        Returns
        -------
        pandas.DataFrame
            grouping, method, on, k, communities, coverage, dateShare, modularity and stale. The `default` one
            serves when none is named.

        Examples
        --------
        >>> small.groupings()[["method", "default"]]
                method  default
        0  percolation     True
        1       kmeans    False
        """
        return groupings.groupings(self.session)

    def drop_grouping(self, name: str) -> None:
        """Delete a grouping. If it was the default, the newest other takes over, clique communities first.

        Examples
        --------
        >>> small.drop_grouping("genres-kmeans")
        """
        groupings.drop_grouping(self.session, name)

    def community_map(self, grouping: str | None = None) -> dict[str, Any]:
        """The communities as circles that never touch, with alike ones near each other.

        Returns
        -------
        dict
            `communities` has the 500 largest of `total`: community, label, size, genre, and x, y and radius
            in a box of `width` by `height`. `overlaps` has source, target and the number of `shared` members;
            on a crowded map, only each community's three largest.

        Examples
        --------
        >>> small.community_map()["total"] == len(small.grouping())
        True
        """
        return groupings.community_map(self.session, grouping)

    def community_cards(
        self, grouping: str | None = None, communities: Iterable[int] | None = None
    ) -> list[dict[str, Any]]:
        """What sets each community apart.

        Parameters
        ----------
        grouping : str, optional
        communities : ints, optional
            The numbers of those to describe, by default all.

        Returns
        -------
        list of dict
            community, label, size and genre; the `favourites` and `genres` that most set it apart, with their
            shares; its members' `demographics`; and its `central` members, by degree.

        Examples
        --------
        >>> [card["community"] for card in small.community_cards(communities=[1, 2])]
        [1, 2]
        """
        return groupings.community_cards(self.session, grouping, communities)

    def community_card(self, community: int, grouping: str | None = None) -> dict[str, Any]:
        """One community's card, as in `community_cards`.

        Examples
        --------
        >>> small.community_card(1)["size"] == small.grouping()["size"].tolist()[0]
        True
        """
        return groupings.community_card(self.session, community, grouping)

    def communities_of(self, user: Id, grouping: str | None = None) -> pd.DataFrame:
        """A user's communities.

        Returns
        -------
        pandas.DataFrame
            grouping, community, label, size, genre and `membership`: "member", or "closest" for someone who
            is in none. For someone newer than the grouping, the closest is the one that `recommend` uses.

        Examples
        --------
        >>> small.communities_of("1")[["genre", "membership"]]
            genre membership
        0  Comedy     member
        """
        return community.communities_of(self.session, user, grouping)

    def sna(
        self, grouping: str | None = None, *, of: str = "communities", n: int | None = None
    ) -> pd.DataFrame:
        """Measure and store the centralities of the users and of a grouping's communities.

        Metrics that match the stored edges are kept.

        Parameters
        ----------
        grouping, of, n
            As for `centralities`.

        Returns
        -------
        pandas.DataFrame
            As for `centralities`.

        Examples
        --------
        >>> list(small.sna())
        ['community', 'label', 'size', 'degree', 'closeness', 'betweenness', 'density', 'sampled']
        """
        return network.sna(self.session, grouping, of=of, n=n)

    def centralities(
        self, of: str = "users", *, grouping: str | None = None, user: Id | None = None, n: int | None = None
    ) -> pd.DataFrame:
        """Stored network metrics, measured first if there are none.

        Parameters
        ----------
        of : {"users", "communities", "pairs"}
            The users (highest betweenness first), the communities (largest first), or the pairs of
            communities (most similar first).
        grouping : str, optional
            For communities and pairs.
        user : id, optional
            Give only this user's row.
        n : int, optional
            The most rows to give.

        Returns
        -------
        pandas.DataFrame
            Degree, closeness and betweenness, where `sampled` marks estimates. Pairs have a similarity and
            their number of links.

        Examples
        --------
        >>> list(small.centralities(user="1"))
        ['userId', 'degree', 'closeness', 'betweenness', 'sampled']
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
        """Association rules: who liked the antecedent also liked the consequent.

        Parameters
        ----------
        support : float, optional
            The least share of users who liked all of a rule's movies. By default, one that about 200 pairs
            of movies reach, and at least ten people.
        confidence : float
            The least share of those who liked the antecedent who also liked the consequent.
        max_length : int
            The most movies in a rule.
        community : int, optional
            Count only the exact members of this community.
        grouping : str, optional
            Whose community that is.
        n : int, optional
            The most rules to give.

        Returns
        -------
        pandas.DataFrame
            The rules with their number of people, support, confidence and lift, highest lift first.

        Examples
        --------
        >>> graph.rules(support=0.3, confidence=0.9)[["antecedent", "consequent"]]
                   antecedent consequent
        0  Return of the Jedi  Star Wars

        References
        ----------
        Agrawal and Srikant (1994). Fast algorithms for mining association rules.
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
        """Write one self-contained HTML page about a grouping.

        Parameters
        ----------
        path : path
        grouping : str, optional
        plots : {"png", "svg", None}
            The plots also go, in this format, in a folder beside the page, such as report-plots. None writes
            only the page.
        overwrite : bool
            Replace a file that is not an earlier report.

        Returns
        -------
        pandas.DataFrame
            The name and file of everything written.

        Examples
        --------
        >>> small.report("audience.html", plots=None)["file"].tolist()
        ['...audience.html']
        """
        return reporting.report(self.session, path, grouping=grouping, plots=plots, overwrite=overwrite)

    def query(
        self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> pd.DataFrame:
        """Run a shipped query, or any Cypher.

        A shipped query that reads centralities has them measured first if there are none.

        Parameters
        ----------
        query : str
            A name from `queries`, or Cypher.
        parameters : mapping, optional
        write : bool
            Without it, the server refuses every change.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> graph.query("MATCH (m:Movie {movieId: $id}) RETURN m.title AS title", {"id": "50"})
               title
        0  Star Wars
        """
        return querying.query(self.session, query, parameters, write=write)

    def queries(self) -> pd.DataFrame:
        """The shipped queries.

        Returns
        -------
        pandas.DataFrame
            name, parameters and summary.

        Examples
        --------
        >>> "recommend_items" in graph.queries()["name"].tolist()
        True
        """
        return querying.queries(self.session)

    def query_text(self, name: str) -> str:
        """A shipped query's Cypher, for use with any other client.

        Examples
        --------
        >>> "SUGGESTS" in graph.query_text("recommend_items")
        True
        """
        return querying.query_text(self.session, name)

    def table(self, what: str, *, user: Id | None = None, grouping: str | None = None) -> pd.DataFrame:
        """One of the graph's tables.

        Parameters
        ----------
        what : str
            "ratings", "movies" and "users" are as `load_ratings` takes them, and "history" as `load_history`
            does. "groupings" has each community's users. "similarity" has the edges between users, and
            "items" and "content" those between movies.
        user : id, optional
            Whose history.
        grouping : str, optional
            Only this one of the groupings.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> graph.table("users").set_index("userId")["occupation"]["196"]
        'writer'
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
        """Write a `table` to a file.

        Parameters
        ----------
        what, user, grouping
            As for `table`.
        path : path
            It ends in .csv, .csv.gz or .parquet or, for a table of edges, in .graphml.
        overwrite : bool
            Replace a file that is there.

        Returns
        -------
        pandas.DataFrame
            The file, and its number of rows.

        Examples
        --------
        >>> graph.export("history", "196.csv", user="196")["rows"].tolist()
        [39]
        """
        return exporting.export(self.session, what, path, user=user, grouping=grouping, overwrite=overwrite)

    def start(self) -> str:
        """Start the local server if need be, or check the one that was named. Returns its address.

        Examples
        --------
        >>> graph.start()
        'bolt://...'
        """
        return status.start(self.session)

    def stop(self) -> bool:
        """Stop the local server. Returns whether it was running.

        Examples
        --------
        >>> Graph("never-started").stop()
        False
        """
        return status.stop(self.session)

    def status(self) -> pd.DataFrame:
        """The server, the data and each derived part. It starts nothing.

        Returns
        -------
        pandas.DataFrame
            item and value.

        Examples
        --------
        >>> "ratings" in graph.status()["item"].tolist()
        True
        """
        return status.status(self.session)

    def environment(self) -> dict[str, str]:
        """The variables with which any other program can reach this graph.

        Examples
        --------
        >>> sorted(graph.environment())
        ['NEO4J_DATABASE', 'NEO4J_PASSWORD', 'NEO4J_URI', 'NEO4J_USERNAME']
        """
        return status.environment(self.session)

    def browser(self) -> BrowserLogin:
        """Where Neo4j Browser is, with graphrec's guide and style.

        Returns
        -------
        BrowserLogin
            Its `url`, `username` and `password`.

        Examples
        --------
        >>> graph.browser().url
        'http://...'
        """
        return status.browser(self.session)

    def backup(self, path: FilePath, *, overwrite: bool = False) -> pd.DataFrame:
        """Save the whole graph in one file. Jobs and new ratings wait meanwhile.

        Parameters
        ----------
        path : path
        overwrite : bool
            Replace a file that is there.

        Returns
        -------
        pandas.DataFrame
            The file, and its numbers of nodes and relationships.

        Examples
        --------
        >>> list(small.backup("small.graphrec"))
        ['file', 'nodes', 'relationships']
        """
        return backups.backup(self.session, path, overwrite=overwrite)

    def restore(self, path: FilePath, *, replace: bool | Callable[[str], bool] = False) -> pd.DataFrame:
        """Make the graph what it was at a backup. Users who have been deleted since stay deleted.

        The old graph goes only once the new one is whole.

        Parameters
        ----------
        path : path
        replace : bool or callable
            Whether a graph that holds data may go. A function is told what would be lost, and decides.

        Returns
        -------
        pandas.DataFrame
            As for `backup`.

        Raises
        ------
        RefusedError
            If the graph holds data and may not be replaced.

        Examples
        --------
        >>> small.restore("small.graphrec", replace=True)["file"].tolist()
        ['...small.graphrec']
        """
        return backups.restore(self.session, path, replace=replace)

    def purge(self) -> None:
        """Rewrite the local graph's files and drop its logs, so that nothing deleted stays in them.

        Neo4j only marks a deleted record as free. Jobs and new ratings wait, and then the server restarts.

        Examples
        --------
        >>> small.purge()  # doctest: +SKIP
        """
        backups.purge(self.session)

    def describe_reset(self) -> str | None:
        """What `reset` would remove, as a phrase, or None if there is nothing.

        Examples
        --------
        >>> small.describe_reset()
        '... users, ... movies and ... ratings from the graph in ...'
        """
        return reset.describe_reset(self.session)

    def reset(self) -> None:
        """Empty the graph, even a broken one, without asking.

        An adopted or remote graph loses only what graphrec added.

        Examples
        --------
        >>> small.reset()
        >>> small.describe_reset() is None
        True
        """
        reset.reset(self.session)

    def prepare_to_serve(self) -> None:
        """Build whatever the methods, the map and the centralities lack, and read their edges into memory.

        From now on this `Graph` scores lists with those matrices, runs no jobs and starts no server. A call
        that finds a part missing, as after a new load, raises `NotReadyError` while the part is built in the
        background.

        Examples
        --------
        >>> with Graph() as served:
        ...     served.prepare_to_serve()
        ...     len(served.recommend_rows("196", n=3))
        3
        """
        serving.prepare_to_serve(self.session)
