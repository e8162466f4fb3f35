import re

import pytest


@pytest.mark.parametrize("on", ["ratings", "demographics"])
def test_auto_stores_the_communities_of_the_k_that_scored_best(town, on):
    town.build_similarity(neighbours=7)
    said = town.command(f"communities --k auto --on {on}").stderr
    scores = {int(k): float(score) for k, score in re.findall(r"(\d+): (\d\.\d+)", said)}
    k = int(re.search(r"Chose k = (\d+)", said)[1])
    assert scores[k] == max(scores.values())
    # Seven neighbours each cannot make a clique of 14, so the stored graph's options were used.
    assert (14 in scores) == (on == "demographics")
    assert town.grouping()["members"].tolist() == town.communities(k, on=on)["members"].tolist()


def test_auto_needs_ratings(town):
    assert "needs ratings" in town.command("communities --k auto --edges friends.txt", fails=True).stderr
