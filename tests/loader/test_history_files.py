import shutil

import pytest

from graphrec_loader.errors import InputError
from graphrec_loader.formats.history import read_history
from graphrec_loader.titles.matching import TitleIndex


def test_letterboxd_zip_on_a_real_catalogue(inputs, movielens, tmp_path):
    folder = shutil.copytree(inputs / "letterboxd", tmp_path / "export")
    (folder / "deleted").mkdir()
    (folder / "deleted" / "ratings.csv").write_text("Date,Name,Year,Letterboxd URI,Rating\n,Heat,1995,x,1\n")
    films = read_history(shutil.make_archive(folder, "zip", folder)).films
    assert films.equals(read_history(folder).films) and films["watched"].all()
    index = TitleIndex(movielens("ml-latest-small").movies)
    matched = [index.match(film.title, film.year).movie_id for film in films.itertuples()]
    assert matched == ["2571", "4973", "5618", "915", None, None, "2959"]
    assert films["rating"].fillna(0).tolist() == [4.5, 5, 4, 3, 2, 1, 0]


def test_a_film_is_one_row_however_its_title_is_spaced(inputs, tmp_path):
    folder = shutil.copytree(inputs / "letterboxd", tmp_path / "export")
    watched = folder / "watched.csv"
    watched.write_text(watched.read_text("utf-8").replace("The Matrix", "The\u00a0Matrix"), "utf-8")
    assert read_history(folder).films.equals(read_history(inputs / "letterboxd").films)


def test_a_watchlist_is_known_by_its_name(inputs, write):
    text = (inputs / "letterboxd" / "watched.csv").read_text()
    films = read_history(write(text, "watchlist.csv")).films
    assert films["wanted"].all() and not films["watched"].any()
    with pytest.raises(InputError, match="seen or films to see"):
        read_history(write(text))


def test_imdb(inputs):
    history = read_history(inputs / "imdb-export.csv")
    assert history.films[["imdbId", "rating"]].values.tolist() == [["0133093", 4.5], ["0114709", 2]]
    assert history.skipped["reason"].tolist() == ["not a film (TV Episode)", "not rated"]


def test_older_imdb_and_other_languages(write):
    kinds = ["Feature Film", "Spielfilm", "TV Mini Series", "Épisode télévisé", "Fernsehserie", "tvEpisode"]
    rows = [
        f"1,tt000000{n + 1},Sat Mar  2 00:00:00 2013,Heat,{kind},8,1995\n" for n, kind in enumerate(kinds)
    ]
    history = read_history(write("position,const,created,Title,Title type,You rated,Year\n" + "".join(rows)))
    assert history.films[["rating", "timestamp"]].values.tolist() == [[4, 1362182400]] * 3
    assert len(history.skipped) == 3


def test_movielens_org(write):
    text = (
        'movie_id,imdb_id,tmdb_id,rating,average_rating,title\n2571,0133093,603,4.5,4.1,"Matrix, The (1999)"'
    )
    film = read_history(write(text)).films.iloc[0]
    assert film.tolist()[:6] == ["The Matrix", 1999, [], "0133093", "603", 4.5]
