"""Finding films from a description, with the real model."""

import shutil
from functools import partial

import pandas as pd
import pytest
from huggingface_hub import hf_hub_download

from graphrec.errors import InputError
from graphrec.rebuilding import schedule
from graphrec.recommend.about.model import MODEL_FILES, REPOSITORY, REVISION, TOKENIZER_FILE
from graphrec.recommend.about.wording import decade_and_wish
from tests.graph.test_browser import rows
from tests.town import MOVIES, taste_of
from tests.web.site import body, eventually, ids, problem, running_site

ROBBERY = "A gang of thieves plans to rob a bank, and quarrels over the stolen money."
FILMS = pd.DataFrame(
    [
        ("10", "A sour forecaster wakes up to the same morning again and again.", None),
        ("12", "A great white terrorises the beaches of a holiday island.", "Agnès Varda"),
        ("14", "Astronauts are stranded on the way to the moon.", "Agnès Varda"),
        *((movie, ROBBERY, None) for movie in ("18", "19", "20")),
    ],
    columns=["movieId", "plot", "directors"],
)


@pytest.fixture(scope="module")
def graph(town):
    assert "graphrec load tmdb" in town.command("recommend --about heist", fails=True).stderr
    town.load_movies(FILMS, build=False)
    return town


def found(graph, about, *whom, **options):
    return graph.recommend(*whom, about=about, **options)["movieId"].tolist()


def test_a_server_embeds_the_films_when_it_is_first_asked(graph, monkeypatch):
    # Or it would first build the parts that only its other pages need, which tests/web covers.
    monkeypatch.setattr(schedule, "_SERVED_PARTS", ())
    with running_site(graph) as site:
        asked = partial(site.get, "/api/recommendations?about=a+bank+heist&genre=Comedy&details=true")
        assert problem(asked())[0] == 503
        first = body(eventually(asked))[0]
        assert first["movieId"] == "19" and first["reason"]["matches"] == [{"kind": "plot", "text": "bank"}]
        posted = {"about": "a bank heist", "ratings": [{"movieId": "9"}]}
        assert ids(site.post("/api/recommendations", json=posted)) == found(
            graph, "a bank heist", like="id:9"
        )
        assert ids(site.get("/api/users/1/recommendations?about=a+shark")) == found(graph, "a shark", "1")
        assert body(site.get("/api/people?q=vard")) == [{"name": "Agnès Varda", "movies": 2}]


def test_a_film_is_found_by_meaning_alone(graph):
    first = graph.rows("recommend --about", "a shark attacks swimmers")[0]
    assert (first["movieId"], first["because"]) == ("12", "nearest in meaning")
    assert found(graph, "a weatherman stuck in a time loop")[0] == "10"


def test_the_reason_says_what_matched(graph):
    (row,) = graph.recommend_rows(about="Agnes Varda's western about an astronaut", n=1, reasons=True)
    assert row["because"] == "directed by Agnès Varda; is Western; plot mentions Astronauts"
    assert row["reason"]["matches"][0] == {"kind": "director", "text": "Agnès Varda"}
    assert set(found(graph, "agnes varda")) == {"12", "14"}


def test_taste_chooses_among_the_films_that_fit(graph):
    for liked, robbery in (("id:9", "18"), ("id:13", "19")):
        first, *others = found(graph, "a bank heist", like=liked, n=3)
        assert first == robbery and {first, *others} == {"18", "19", "20"}
    graph.rate("ann", "id:19", 5)
    graph.rate("bob", "id:20", 5)
    assert "19" not in found(graph, "a bank heist", "ann")
    assert found(graph, "a bank heist", ["ann", "bob"])[0] == "18"


def test_examples_moods_and_negations_are_understood(graph):
    funny = found(graph, "like Horror Film 9, but funny")
    assert funny == found(graph, "funny", like="id:9") and set(map(taste_of, funny)) == {taste_of(10)}
    assert "18" not in found(graph, "a bank heist, not too scary")


@pytest.mark.parametrize(
    ("wish", "first", "rest"),
    [
        ("90s", 1990, ""),
        ("'80s horror", 1980, "horror"),
        ("a 2000s teen comedy about a bet", 2000, "a teen comedy about a bet"),
        ("a slow film about grief from the seventies", 1970, "a slow film about grief"),
        ("a man in his 80s", None, "a man in his 80s"),
        ("in the 1920s", None, "in the 1920s"),
    ],
)
def test_a_decade_is_told_from_a_setting_or_an_age(wish, first, rest):
    years, left = decade_and_wish(wish)
    assert (years.get("from_year"), left) == (first, rest)


def test_filters_apply(graph):
    assert found(graph, "a 50s heist") == found(graph, "a heist", from_year=1950, to_year=1959)
    assert set(graph.recommend(about="90s")["year"] // 10) == {199}
    assert found(graph, "a bank heist", genres="Western")[0] == "20"
    assert set(found(graph, "a bank heist", exclude=["18", "19"], to_year=1949)).isdisjoint(
        {"18", "19", "20"}
    )


def test_the_shipped_query_finds_films_alike_in_meaning(graph):
    graph.build_about()
    assert set(graph.query("similar_by_meaning", {"movieId": "18", "n": 2})["movieId"]) == {"19", "20"}
    assert set(rows(graph, "similar_by_meaning", film="Horror Film 18")["movieId"][:2]) == {"19", "20"}


def test_only_what_changed_is_embedded_and_a_folder_serves_as_well(graph, tmp_path):
    with pytest.raises(InputError, match="holds no model"):
        graph.build_about(model=tmp_path)
    shutil.copy(hf_hub_download(REPOSITORY, TOKENIZER_FILE, revision=REVISION), tmp_path)
    (tmp_path / "model.onnx").write_text("not a model")
    with pytest.raises(InputError, match="can run"):
        graph.build_about(model=tmp_path)
    shutil.copy(hf_hub_download(REPOSITORY, MODEL_FILES[0], revision=REVISION), tmp_path / "model.onnx")
    graph.build_about(model=tmp_path)
    graph.load_movies(pd.DataFrame({"movieId": ["12"], "plot": ["A rodent cooks in Paris."]}), build=False)
    result = graph.command("recommend -n 1 --about", "a rat who is a French chef")
    assert f"Embedded 1 of {MOVIES} movies" in result.stderr and "Horror Film 12" in result.stdout
    assert graph.value("RETURN COUNT { (:GraphrecEmbedding) }") == MOVIES
    with (tmp_path / "model.onnx").open("ab") as model:
        model.write(b"\x32\x01x")  # A protobuf field that gives the model a description.
    assert "another model" in graph.command("recommend --about rat", fails=True).stderr
    assert f"Embedded {MOVIES} of" in graph.command("build about --model", tmp_path).stderr
    assert found(graph, "a rat who is a French chef")[0] == "12"


@pytest.mark.parametrize("about", ["", " ?! ", "word " * 200])
def test_a_description_needs_words_and_has_a_limit(graph, about):
    with pytest.raises(InputError, match="description"):
        graph.recommend(about=about)
