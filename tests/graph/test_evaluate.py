import pytest

from tests.servers import run


def figures(rows):
    return {(row["method"], row["metric"]): row["value"] for row in rows}


@pytest.mark.parametrize("split", ["random", "latest", "time", "new-users --known 5"])
def test_items_beats_popularity_on_planted_tastes_and_the_graph_is_untouched(town, split):
    before = town.contents()
    rows = town.rows(f"evaluate --method items,popular --split {split}")
    assert figures(rows)["items", "ndcg"] > 1.5 * figures(rows)["popular", "ndcg"]
    assert all(row["low"] <= row["value"] <= row["high"] for row in rows)
    assert town.contents() == before


def test_the_table_has_a_column_per_method_and_the_plot_is_written(town, tmp_path):
    lines = town.command("evaluate --plot", tmp_path / "plot.png").stdout.splitlines()
    assert lines[0].split() == ["metric", "items", "neighbours", "community", "popular", "stars"]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_given_files_need_no_database(tmp_path):
    (tmp_path / "train.csv").write_text("user,item,rating\nann,a,5\nann,b,4\nbo,a,5\nbo,c,1\ncy,d,2\n")
    (tmp_path / "test.csv").write_text("user,item,rating\nbo,b,4\ncy,b,4\n")
    files = "--train", tmp_path / "train.csv", "--test", tmp_path / "test.csv"
    result = run(
        "evaluate --method popular -n 1 --format csv", *files, env={"GRAPHREC_HOME": f"{tmp_path}/home"}
    )
    # bo is offered b, which is right; cy is offered a, which is not.
    assert "popular,precision,0.5," in result.stdout
    assert not (tmp_path / "home").exists()
