import hashlib
import json
import time

import pandas as pd
import pytest

from graphrec.store.people.erasure import apply_erasures, migrate_erasures, read_erasures

USER, TAG = "ann-at-home", "Seen with Bob"


@pytest.fixture
def tagged_files(tmp_path):
    files = {
        "movies": [f"{movie}::Film {movie} (1990)::Drama" for movie in range(1, 5)],
        "ratings": [f"{user}::{movie}::4::978300760" for user in (USER, "bo", "cy") for movie in (1, 2, 3)],
        "tags": [f"{user}::{movie}::{tag}::1141863662"
                 for user, tag, movies in ((USER, TAG, (1, 2)), ("bo", "slow", (1, 3))) for movie in movies],
    }  # fmt: skip
    for name, lines in files.items():
        (tmp_path / f"{name}.dat").write_text("\n".join(lines) + "\n")
    return tmp_path


def reasons(graph):
    return " ".join(graph.similar("id:1", by="content")["because"])


def ratings_of(graph, user):
    return sorted(graph.history(user)["movieId"])


def test_an_erased_user_leaves_no_trace_in_derived_data(empty, tagged_files):
    def holds_the_id():
        arrays = empty.query("MATCH (a:GraphrecArrays) RETURN a.bytes AS bytes")["bytes"]
        return any(USER.encode("utf-32-le") in chunk for chunk in arrays)

    empty.load_movielens(tagged_files)
    empty.build_similarity(neighbours=2)
    assert TAG.lower() in reasons(empty) and holds_the_id()
    empty.delete_user(USER)
    assert "same tag: slow" in reasons(empty) and TAG.lower() not in reasons(empty)
    stored = " ".join(empty.contents()).lower()
    for trace in (TAG.lower(), USER, hashlib.sha256(USER.encode()).hexdigest()):
        assert trace not in stored
    assert empty.build().set_index("part")["built"]["content"]
    assert not holds_the_id()


def test_an_erased_id_returns_only_with_newer_events(empty):
    now = int(time.time())
    rows = pd.DataFrame({"user": USER, "item": ["a", "b", "c"], "rating": [1, 2, 3]})
    rows["timestamp"] = [None, now - 200, now + 3600]
    empty.load_ratings(rows, users=pd.DataFrame({"user": [USER], "age": [33]}), build=False)
    empty.delete_user(USER)
    empty.load_ratings(rows, build=False)
    assert empty.value("RETURN COUNT { (:User) }") == 0
    empty.query("MATCH (mark:GraphrecErased) SET mark.erasedAt = $then", {"then": now - 100}, write=True)
    empty.load_ratings(rows, users=pd.DataFrame({"user": [USER], "age": [33]}), build=False)
    assert ratings_of(empty, USER) == ["c"]
    assert empty.value("MATCH (user:User) RETURN keys(user)") == ["userId"]


def test_erasures_are_carried_to_another_graph(empty, tagged_files):
    empty.load_movielens(tagged_files, build=False)
    for user in (USER, "bo"):
        empty.delete_user(user)
    erasures = json.loads(json.dumps(read_erasures(empty.session.database)))
    for mark in erasures:
        mark["erasedAt"] -= 100

    empty.clear()
    empty.load_movielens(tagged_files, build=False)
    empty.delete_user("cy")
    empty.rate("bo", "id:4", 5)
    database = empty.session.database
    assert apply_erasures(database, erasures) == 2
    assert len({mark["salt"] for mark in read_erasures(database)}) == 2
    before = empty.contents()
    assert apply_erasures(database, erasures) == 0
    empty.load_movielens(tagged_files, build=False)
    assert empty.contents() == before
    assert empty.value("MATCH (n:User|Tag) RETURN collect(n.userId) + collect(n.name)") == ["bo"]
    assert ratings_of(empty, "bo") == ["4"]


def test_an_unsalted_mark_is_converted_and_its_erasure_finished(empty, tagged_files):
    digest = hashlib.sha256(USER.encode()).hexdigest()
    empty.load_movielens(tagged_files)
    empty.build_content()
    empty.query_anyway(
        f"""MATCH (n) WHERE n.userId = '{USER}' OR n.name = '{TAG}' DETACH DELETE n
        WITH count(*) AS deleted CREATE (:GraphrecErased {{idHash: '{digest}'}})"""
    )
    migrate_erasures(empty.session.database)
    assert TAG.lower() not in reasons(empty)
    assert empty.build().set_index("part")["built"]["content"]
    assert "same tag: slow" in reasons(empty)
    empty.load_movielens(tagged_files, build=False)
    stored = " ".join(empty.contents()).lower()
    assert not any(trace in stored for trace in (digest, USER, TAG.lower()))
