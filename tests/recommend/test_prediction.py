import math
import random
from statistics import mean

import pytest
from pytest import approx

import tui_ir
from tui_ir.recommend import neighbours, open_ratings


def saved(write, ratings, name="r.csv"):
    return write(
        name, "user,item,rating\n" + "".join(f"{u},{i},{r}\n" for (u, i), r in ratings.items())
    )


@pytest.fixture
def ratings():
    rng = random.Random(1)
    pairs = [
        (f"u{u}", f"i{i}") for u in range(12) for i in range(14) if rng.random() < 0.25 + u / 20
    ]
    rng.shuffle(pairs)
    return {pair: rng.randint(2, 10) / 2 for pair in pairs}


def naive_baseline(ratings):
    overall, bias = mean(ratings.values()), {name: 0 for pair in ratings for name in pair}
    for _round in range(10):
        for side, damping in (1, 3), (0, 5):
            for name in {pair[side] for pair in ratings}:
                rest = [
                    r - overall - bias[p[1 - side]] for p, r in ratings.items() if p[side] == name
                ]
                bias[name] = sum(rest) / (len(rest) + damping)
    return lambda pair: overall + bias[pair[0]] + bias[pair[1]]


def naive_knn(ratings, side, similarity, centre, k, shrinkage, damping):
    def own_mean(pair):
        return mean(r for other, r in ratings.items() if other[side] == pair[side])

    expected = naive_baseline(ratings) if centre == "baseline" else own_mean
    rows = {}
    for pair, rating in ratings.items():
        rows.setdefault(pair[side], {})[pair[1 - side]] = rating - expected(pair)

    def alike(a, b):
        common = a.keys() & b.keys()
        over = (common, common) if similarity == "pearson" else (a, b)
        norm = math.hypot(*(a[c] for c in over[0])) * math.hypot(*(b[c] for c in over[1]))
        if not norm or (len(common) < 2 and (shrinkage or similarity == "pearson")):
            return 0
        trust = (len(common) - 1) / (len(common) - 1 + shrinkage) if shrinkage else 1
        return trust * sum(a[c] * b[c] for c in common) / norm

    def predict(pair):
        own, column = rows[pair[side]], pair[1 - side]
        votes = sorted((alike(own, row), row[column]) for row in rows.values() if column in row)
        votes = [(s, d) for s, d in votes if s > 1e-9 and s >= votes[-k:][0][0] - 1e-12]
        total = sum(s for s, _d in votes) + damping
        return expected(pair) + (sum(s * d for s, d in votes) / total if votes else 0)

    return predict


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(
    "settings",
    [
        ("cosine", "baseline", 2, 25, 0.1),
        ("pearson", "baseline", 40, 5, 0),
        ("cosine", "mean", 1, 0, 0),
        ("pearson", "mean", 3, 0, 0.5),
    ],
)
def test_neighbours_equal_the_textbook_loops(side, settings, ratings, write, monkeypatch):
    monkeypatch.setattr(neighbours, "_SIMILARITIES_AT_ONCE", 60)
    monkeypatch.setattr(neighbours, "_CANDIDATES_AT_ONCE", 20)
    spec = "{}-knn:similarity={},centre={},k={},shrinkage={},damping={}"
    spec = spec.format(("user", "item")[side], *settings)
    opened, naive = open_ratings(saved(write, ratings)), naive_knn(ratings, side, *settings)
    for user in opened.ratings.users:
        found = opened.recommend(user, spec, k=None)
        unrated = [item for item in opened.ratings.items if (user, item) not in ratings]
        expected = {item: min(max(naive((user, item)), 1), 5) for item in unrated}
        assert {item.id: item.score for item in found} == approx(expected)
        assert [item.score for item in found] == sorted((i.score for i in found), reverse=True)


@pytest.mark.parametrize(
    "model",
    [None, "baseline", "content", "user-knn:centre=mean,damping=0", "item-knn:weight=3+user-knn"],
)
def test_parts_add_up_to_the_score_that_ranked(model):
    films = open_ratings("films")
    for user in films.ratings.users:
        for item in films.recommend(user, model, k=3):
            prediction = films.explain(user, item.id, model)
            assert prediction.score == approx(item.score, abs=1e-12)
            assert sum(part.share for part in prediction.parts) == approx(item.score, abs=1e-12)


def test_a_prediction_beyond_the_scale_is_held_to_it(write):
    opened = open_ratings(write("r.csv", "user,a,b,c\nu1,5,4,\nu2,2,1,5\n"))
    prediction = opened.explain("u1", "c", "user-knn:centre=mean,shrinkage=0,damping=0")
    assert prediction.score == 5 == approx(sum(part.share for part in prediction.parts))
    assert prediction.parts[-1].kind == "limit"


def test_a_blend_is_a_weighted_mean():
    def score(model):
        return open_ratings("films").explain("u1", "6", model).score

    assert score("user-knn:weight=3+content") == approx(
        0.75 * score("user-knn") + score("content") / 4
    )


def test_content_by_hand(write):
    texts = ["space ship", "love story", "space", "love"]
    opened = open_ratings(write("r.csv", "user,0,1,2,3\nu1,5,1,,\n"), items=texts)
    # Each term is in half of the texts, or a quarter, so its idf is ln 2, or twice that.
    weight, liking = 1 / math.sqrt(5), 5 - (3 + 2 / 4)
    term = opened.explain("u1", "2", "content").parts[-1]
    assert (term.id, term.share) == ("space", approx(liking * weight / (weight**2 + 2)))
    assert [item.title for item in opened.recommend("u1", "content")] == ["space", "love"]


def test_a_known_rating_is_hidden_from_its_own_prediction():
    films = open_ratings("films")
    hidden = films.with_rating("u1", "2", None).explain("u1", "2")
    assert films.explain("u1", "2").score == hidden.score and len(films.ratings) == 56


def test_held_out_measures(ratings, write, command):
    pairs = list(ratings.items())
    test = dict(pairs[4::5])
    train = {pair: rating for pair, rating in pairs if pair not in test}
    naive = naive_baseline(train)
    errors = [abs(naive(pair) - rating) for pair, rating in test.items()]
    files = saved(write, train), "--test", saved(write, test, "test.csv")
    found = command.json("recommend", *files, "--model", "baseline", "-k", 2)
    assert found["rmse"] == approx(math.sqrt(mean(e**2 for e in errors)))
    assert found["mae"] == approx(mean(errors))

    def precision(user):
        unrated = {item for _user, item in train if (user, item) not in train}
        top = sorted(unrated, key=lambda item: -naive((user, item)))[:2]
        return mean(test.get((user, item), 0) >= 4 for item in top)

    users = {user for (user, _item), rating in test.items() if rating >= 4}
    assert found["systems"][0]["top"]["P@2"] == approx(mean(map(precision, users)))
    assert found["systems"][1]["name"] == "most popular"
    whole = open_ratings(saved(write, ratings, "all.csv"))
    assert whole.evaluate(models="baseline").rmse == approx(found["rmse"])


def test_a_user_with_no_ratings_gets_the_baseline_and_is_told(command):
    found = command.json("recommend", "films", "--user", "u8", "--model", "user-knn:centre=mean")
    assert "u8 has no ratings" in command.notes and len(found["items"]) == 10
    assert found == command.json("recommend", "films", "--user", "u8", "--model", "baseline")


def test_refusals(command, write):
    assert "nobody" in command.refusal("recommend", "films", "--user", "nobody")
    assert "no setting “n”" in command.refusal("recommend", "films", "--model", "user-knn:n=2")
    assert "ratings.csv" in command.refusal("recommend", "classroom")
    with pytest.raises(tui_ir.SettingError, match="texts"):
        open_ratings(write("r.csv", "1,2,3\n")).recommend(1, "content")
