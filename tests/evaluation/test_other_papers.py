import json
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import graphrec
from graphrec.algorithms.content.traits import Traits
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.errors import DownloadError, InputError
from graphrec.evaluation.compare import Exam
from graphrec.evaluation.papers.findings import Findings
from graphrec.evaluation.papers.knn import based_on_favourites
from graphrec.evaluation.papers.multi_clustering_lists import facet_lists, group_predictions
from graphrec.evaluation.papers.sources import Sources
from graphrec.evaluation.splits import Split
from tests.made_up import ratings_from
from tests.servers import run


def reproduced(paper, folder, *data):
    options = [word for path in data for word in ("--data", path)]
    result = run(f"reproduce {paper} --format json --out", folder, *options)
    assert list(folder.glob("*.png"))
    return pd.DataFrame(json.loads(result.stdout)), result.stderr


def traits_of(ratings, directors):
    credits = pd.DataFrame(
        {"movieId": ratings.movies.index, "name": directors, "job": "director", "order": 0}
    )
    return Traits.from_tables(ratings.movies.reset_index(), credits)


@pytest.fixture(scope="module")
def first_users(real_data, tmp_path_factory):
    """ml-latest-small's first 150 users, and the movies that they rated."""
    whole, folder = real_data("ml-latest-small"), tmp_path_factory.mktemp("first-users")
    ratings = pd.read_csv(whole / "ratings.csv").query("userId <= 150")
    ratings.to_csv(folder / "ratings.csv", index=False)
    for name in ("movies.csv", "links.csv"):
        table = pd.read_csv(whole / name)
        table[table["movieId"].isin(ratings["movieId"])].to_csv(folder / name, index=False)
    return folder


def test_data_sets_are_found_in_a_folder_of_them(tmp_path, town_files, village_files):
    shutil.copytree(village_files, tmp_path / "another")
    shutil.make_archive(tmp_path / "ml-100k", "zip", town_files)
    for name in ("films/title.basics.tsv", "kaggle/tmdb_5000_movies.csv"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    sources = Sources([tmp_path])
    assert len(sources.movielens("ml-100k")[0].users) == 150
    assert sources.imdb() == sources.tmdb() == tmp_path
    shutil.copytree(town_files, tmp_path / "third")
    with pytest.raises(InputError, match="several data sets"):
        sources.movielens("ml-latest-small")


def test_what_is_not_given_is_downloaded(town_files, tmp_path, monkeypatch):
    monkeypatch.setattr("graphrec.evaluation.papers.sources.fetch_movielens", {"ml-100k": town_files}.get)
    assert len(Sources([]).movielens("ml-100k")[0].users) == 150
    monkeypatch.setattr("graphrec_loader.formats.imdb.cache_folder", lambda: tmp_path)
    with pytest.raises(DownloadError, match=r"title\.basics"):
        graphrec.reproduce("knn", town_files)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("multi-clustering", "TMDB 5000 Movie Dataset, which graphrec cannot download"),
        ("k-clique --data missing", "does not exist"),
        ("k-clique --data .", "holds no MovieLens"),
        ("k-clique --data {village}", "age, gender and occupation"),
        ("clustering --data {village}", "20 users"),
        ("knn --runs 2", "goes with k-clique"),
        ("k-clique --runs 0", "from 1 to 100"),
        ("k-clique --out {village}/movies.dat/plots", "not a folder"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(line, message, village_files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in run(f"reproduce {line.format(village=village_files)}", fails=True).stderr
    assert not list(tmp_path.iterdir())


def test_titles_stay_text_in_the_saved_tables(tmp_path):
    Findings(pd.DataFrame({"title": ["=1+1"], "ours": [-1.5]}), [], {}, {}).save(tmp_path)
    assert (tmp_path / "summary.csv").read_text().split() == ["title,ours", "'=1+1,-1.5"]


def test_a_prediction_uses_only_neighbours_in_the_group():
    ratings = ratings_from([[4, 2, 0, 0], [3, 1, 5, 0], [5, 1, 1, 5]])
    grouping = Grouping("two", csr_array(np.array([[1, 0], [1, 0], [0, 1]], np.float32)))
    assert group_predictions(grouping, ratings, "pearson")[0, 2:].tolist() == pytest.approx([3 + 2, 3])


def test_facet_lists_leave_out_rated_movies_and_disliked_genres():
    films = {"genres": [["War"]] * 4 + [["Drama"]] * 4, "year": 2000}
    train, test = (ratings_from([row], **films) for row in ([1, 1, 2, 0, 5, 0, 0, 0], [0] * 6 + [5, 0]))
    predicted = np.array([[5, 5, 5, 5, 5, 3, 4, 5]], float)
    lists, scores = facet_lists(Split(train, test), traits_of(train, list("aaaaaaab")), predicted)
    assert lists.groupby("facet")["movieId"].agg(list).to_dict() == {
        "story": ["0007", "0006", "0005"],
        "production": ["0006", "0005"],
    }
    assert scores["ndcg"]["production"] == 1


def test_the_three_best_rated_movies_take_turns():
    train, test = ratings_from([[3, 5, 4, 2, 1, 0, 0, 0, 0, 0]]), ratings_from([[0] * 9 + [5]])
    listed = based_on_favourites("cosine", Exam.of(Split(train, test)), traits_of(train, list("abcdbabcdb")))
    assert listed.tolist() == [[6, 7, 5, 9] + [-1] * 6]


def test_clustering_on_real_data(real_data, tmp_path):
    rows, said = reproduced("clustering", tmp_path, real_data("ml-latest-small"))
    rows = rows.set_index(["measure", "on", "method"]).sort_index()
    assert len(rows.loc["dunn"]) == len(rows.loc["milliseconds"]) == len(rows.loc["lift"]) == 14
    for measure in ("silhouette", "calinskiHarabasz"):
        figure = rows.loc[measure, "genres", "kmeans"].squeeze()
        assert figure["ours"] == pytest.approx(figure["paper"], rel=0.15)
    assert said.count("Birch is best") == 2


def test_multi_clustering_on_real_data(real_data, first_users, tmp_path):
    rows, _ = reproduced("multi-clustering", tmp_path, real_data("tmdb-5000"), first_users)
    accuracy = rows[rows["measure"] == "accuracy"].set_index("method")["ours"]
    assert accuracy['always "like"'] < accuracy["gaussian-mixture, pearson"] < accuracy["graphrec predict"]
    assert pd.read_csv(tmp_path / "group-similarity.csv", index_col=0).shape == (18, 18)
    lengths = pd.read_csv(tmp_path / "top-10.csv").groupby(["facet", "userId"]).size()
    assert lengths.groupby("facet").median().to_dict() == {"story": 10, "cast": 10, "production": 10}


def test_knn_on_real_data(real_data, first_users, tmp_path):
    rows, _ = reproduced("knn", tmp_path, real_data("imdb-subset"), first_users)
    answers = pd.read_csv(tmp_path / "paper-answers.csv").query("basedOn == 'The Kid'")
    assert len(answers) == 8
    assert (answers["rank"] <= 4).all()
    ndcg = rows[rows["measure"] == "nDCG@10"].set_index("method")["ours"]
    assert 0.01 < ndcg["cosine"] < ndcg["popular"] < ndcg["items"]
