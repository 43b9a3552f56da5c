import json
import math
from random import Random

import pytest

from tui_ir import open_ratings


@pytest.mark.parametrize("k", [1, 3, 40])
def test_lists_follow_the_votes_of_the_nearest_users(write, k):
    random = Random(k)
    rated = {
        f"u{user}": {f"i{item}": random.randint(1, 5) for item in random.sample(range(15), 6)}
        for user in range(12)
    }
    rows = [f"{user},{item},{value}\n" for user in rated for item, value in rated[user].items()]
    opened = open_ratings(write("r.csv", "user,item,rating\n" + "".join(rows)))
    likes = {user: {item for item, value in rated[user].items() if value >= 4} for user in rated}
    for user, own in likes.items():
        cosines = {
            other: len(own & theirs) / math.sqrt(len(own) * len(theirs))
            for other, theirs in likes.items()
            if other != user and own & theirs
        }
        least = min(sorted(cosines.values())[-k:], default=0) - 1e-9
        found, order = opened.recommend(user, f"item-knn+votes:k={k}", k=None), []
        for item in found:
            voters = {u: c for u, c in cosines.items() if c >= least and item.id in likes[u]}
            assert dict(item.votes) == pytest.approx(voters)
            order.append((round(sum(voters.values()), 6), item.score))
        assert order == sorted(order, reverse=True)


def test_votes_change_no_prediction():
    films = open_ratings("films")
    with_votes, without = films.evaluate(models=["item-knn+votes", "item-knn"]).results[:2]
    assert with_votes.rmse == without.rmse
    assert films.explain("u1", "6", "votes").score == films.explain("u1", "6", "baseline").score
    assert films.recommend("u1", "item-knn")[0].votes is None


def test_the_default_list_names_its_voters(command):
    best = json.loads(command("recommend", "films", "--user", "u1", "--json"))["items"][0]
    assert [vote["user"] for vote in best["votes"]] == ["u2", "u7"]
    assert "u2, u7" in command("recommend", "films", "--user", "u1")
    assert "liked by" in command("recommend", "films", "--user", "u1", "--item", best["id"])
