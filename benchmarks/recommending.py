"""Recommenders on MovieLens beside Surprise, and alone at a million ratings.

Each trial is a process of its own, so that its peak memory is its own.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks.report import Table
from benchmarks.targets import at_least
from benchmarks.timing import Figures, megabytes
from benchmarks.workload import Bench

_AS_SURPRISE = "user_damping=15,item_damping=10"
_PEARSON = f"similarity=pearson,shrinkage=100,damping=0,{_AS_SURPRISE}"
# Surprise's algorithm, and the SPEC that states the same one.
SAME = {
    "BaselineOnly": f"baseline:{_AS_SURPRISE}",
    "KNNBaseline, users": f"user-knn:{_PEARSON}",
    "KNNBaseline, items": f"item-knn:{_PEARSON}",
    # Surprise centres this correlation on the ratings in common, and we on all of a user's.
    "KNNWithMeans, users": "user-knn:centre=mean,similarity=pearson,shrinkage=0,damping=0",
}
MODELS = [
    "baseline",
    "user-knn",
    "item-knn",
    "content",
    "item-knn+user-knn",
    "item-knn+content:damping=1",
    "item-knn+content:damping=1+votes",
]
SHAPES = [(6_000, 3_700), (20_000, 50_000)]


def measure(bench: Bench) -> Iterator[Table | str]:
    if bench.movielens:
        yield _beside_surprise(bench.movielens / "ratings.csv")
        yield _quality(bench.movielens)
    else:
        yield "MovieLens was not measured: it needs `--movielens`."
    yield _at_a_million(bench)


def _trial(engine: str, model: str, path: Path) -> Figures:
    command = [sys.executable, "-m", __name__, engine, model, str(path)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def _beside_surprise(path: Path) -> Table:
    rows = []
    for name, spec in SAME.items():
        ours, theirs = _trial("ours", spec, path), _trial("surprise", name, path)
        # A lower error than Surprise's is no fault.
        check = at_least(1, theirs[1] / ours[1], ours[0] < theirs[0] + 1e-4)
        errors = f"{ours[0]:.4f}", f"{theirs[0]:.4f}"
        rows.append([name, *errors, ours[2], theirs[2], ours[1], theirs[1], check])
    return Table(
        "Fitting and predicting every fifth rating of MovieLens",
        ["Algorithm", "RMSE", "Surprise's", "MB", "Surprise's", "s", "Surprise's", "÷ tui-ir"],
        rows,
        "With Surprise's settings, timed once. The Pearson correlation is centred differently.",
    )


def _quality(folder: Path) -> Table:
    from tui_ir.recommend import Recommender, open_ratings

    opened = open_ratings(folder)
    training = Recommender(opened.ratings.split()[0], opened.catalogue, [])
    validation = training.evaluate(models=MODELS, users=1).results
    test = opened.evaluate(models=MODELS).results
    return Table(
        "MovieLens: validation is every fifth of the training ratings",
        ["Model", "Validation RMSE", "RMSE", "MAE", *test[0].top],
        [
            [held.name]
            + [
                "–" if value is None else f"{value:.4f}"
                for value in (chosen.rmse, held.rmse, held.mae, *held.top.values())
            ]
            for chosen, held in zip(validation, test, strict=True)
        ],
    )


def _at_a_million(bench: Bench) -> Table:
    rows = []
    for users, items in SHAPES:
        path = bench.scratch / "million.csv"
        _write_random(path, users, items, 1_000_000, bench.seed)
        for model in "baseline", "user-knn", "item-knn":
            _rmse, seconds, peak, reading, top = _trial("ours", model, path)
            rows.append([f"{users:,} × {items:,}", model, reading, seconds, top, peak])
    return Table(
        "A million random ratings",
        ["Users × items", "Model", "Reading: s", "Fit and a fifth: s", "One top 10: s", "Peak MB"],
        rows,
    )


def _write_random(path: Path, users: int, items: int, count: int, seed: int) -> None:
    """A few users and items have many of the ratings, as in real data."""
    random = np.random.default_rng(seed)

    def skewed(size: int) -> np.ndarray:
        weights = random.lognormal(0, 1, size)
        return random.choice(size, 2 * count, p=weights / weights.sum())

    cells = random.permutation(np.unique(skewed(users) * items + skewed(items)))[:count]
    rows = np.column_stack([*np.divmod(cells, items), random.integers(1, 6, count)])
    np.savetxt(path, rows, "%d", ",", header="user,item,rating", comments="")


def _ours(model: str, path: str) -> Figures:
    from tui_ir.recommend import Recommender, open_ratings

    started = perf_counter()
    train, test = open_ratings(path).ratings.split()
    read = perf_counter()
    recommender = Recommender(train, None, [])
    errors = recommender.fitted(model).predict(test.user, test.item) - test.value
    predicted = perf_counter()
    recommender.recommend(train.users[0], model)
    rmse, top = float(np.sqrt(np.mean(errors**2))), perf_counter() - predicted
    return [rmse, predicted - read, megabytes(), read - started, top]


def _surprise(name: str, path: str) -> Figures:
    import surprise

    data = surprise.Dataset.load_from_file(
        path, surprise.Reader(sep=",", rating_scale=(0.5, 5), skip_lines=1)
    )
    train = data.construct_trainset([r for n, r in enumerate(data.raw_ratings) if n % 5 != 4])
    test = data.construct_testset(data.raw_ratings[4::5])
    kind, _comma, side = name.partition(", ")
    similarity = "pearson" if kind == "KNNWithMeans" else "pearson_baseline"
    options = {"sim_options": {"name": similarity, "user_based": side == "users"}} if side else {}
    started = perf_counter()
    predictions = getattr(surprise, kind)(verbose=False, **options).fit(train).test(test)
    seconds = perf_counter() - started
    return [surprise.accuracy.rmse(predictions, verbose=False), seconds, megabytes()]


if __name__ == "__main__":
    print(json.dumps({"ours": _ours, "surprise": _surprise}[sys.argv[1]](*sys.argv[2:])))
