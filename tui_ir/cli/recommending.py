"""`recommend`."""

from argparse import Namespace

from tui_ir.cli import output
from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.recommend import Recommender, open_ratings
from tui_ir.recommend.votes import Vote
from tui_ir.render.blocks import Block
from tui_ir.render.ratings import evaluation_blocks, likes_table, parts_table, top_table


def recommend(options: Namespace) -> None:
    if options.user is None and options.item is not None:
        raise SettingError(_("--item needs a --user"))
    if options.user is not None and len(options.model or ()) > 1:
        raise SettingError(_("--user takes one --model; join several with +"))
    with output.showing_progress():
        recommender = open_ratings(options.ratings, options.items)
        output.note(*recommender.notes)
        if options.user is None:
            _evaluate(recommender, options)
        else:
            model = options.model[0] if options.model else None
            (_list if options.item is None else _explain)(recommender, model, options)


def _votes(votes: list[Vote] | None) -> dict[str, object]:
    return {"votes": votes and [vote._asdict() for vote in votes]}


def _list(recommender: Recommender, model: str | None, options: Namespace) -> None:
    found = recommender.recommend(options.user, model, options.k)
    output.note(*recommender.notes_on(options.user))
    if options.json:
        output.show_json({"items": [item._asdict() | _votes(item.votes) for item in found]})
    elif found or options.format:
        output.show([top_table(found)], options.format)


def _explain(recommender: Recommender, model: str | None, options: Namespace) -> None:
    found = recommender.explain(options.user, options.item, model)
    output.note(*found.notes)
    if options.json:
        parts = [vars(part) | {"share": part.share} for part in found.parts]
        output.show_json(
            {"id": found.item, "score": found.score, "parts": parts} | _votes(found.votes)
        )
    else:
        blocks: list[Block] = [parts_table(found, recommender.title)]
        if found.votes is not None:
            blocks += [[], likes_table(found.votes)]
        output.show(blocks, options.format)


def _evaluate(recommender: Recommender, options: Namespace) -> None:
    found = recommender.evaluate(options.test, options.model, options.k, options.users)
    output.note(*found.notes)
    if options.json:
        systems = [vars(result) for result in found.results]
        counts = {"ratings": found.ratings, "users": found.users, "liked_from": found.liked_from}
        output.show_json({"rmse": found.rmse, "mae": found.mae, **counts, "systems": systems})
    else:
        output.show(evaluation_blocks(found, output.table_width()), options.format)
