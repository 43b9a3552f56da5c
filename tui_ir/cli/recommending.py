"""`recommend`. It is imported for `--help`, so the rest is imported when it runs."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from tui_ir.errors import SettingError
from tui_ir.i18n import _

if TYPE_CHECKING:
    from tui_ir.recommend import Recommender


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("ratings", metavar="RATINGS", help=_("a file of ratings, or a folder or corpus with one"))
    task = parser.add_mutually_exclusive_group().add_argument
    task("--user", metavar="ID", help=_("list the best items that this user has not rated"))
    task("--test", metavar="FILE", help=_("ratings to measure on; default: every fifth"))
    add("--item", metavar="ID", help=_("take this item's prediction for the user apart"))
    add("--items", metavar="SOURCE", help=_("the items' titles and texts"))
    what = _("baseline, user-knn, item-knn, content, or a blend such as item-knn:k=20+content")
    add("--model", metavar="SPEC", action="append", help=what)
    add("-k", type=int, default=10, help=_("how many items; default: 10"))
    what = _("how many users' top items are measured; default: 100")
    add("--users", metavar="COUNT", type=int, help=what)
    add("--json", action="store_true", help=_("write JSON"))


def recommend(options: Namespace) -> None:
    from tui_ir.cli import output
    from tui_ir.recommend import open_ratings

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


def _list(recommender: "Recommender", model: str | None, options: Namespace) -> None:
    from tui_ir.cli import output
    from tui_ir.render.ratings import top_table

    found = recommender.recommend(options.user, model, options.k)
    output.note(*recommender.notes_on(options.user))
    if options.json:
        output.show_json({"items": [item._asdict() for item in found]})
    elif found:
        output.show(top_table(found, output.table_width()))


def _explain(recommender: "Recommender", model: str | None, options: Namespace) -> None:
    from tui_ir.cli import output
    from tui_ir.render.ratings import parts_table

    found = recommender.explain(options.user, options.item, model)
    output.note(*found.notes)
    if options.json:
        parts = [vars(part) | {"share": part.share} for part in found.parts]
        output.show_json({"id": found.item, "score": found.score, "parts": parts})
    else:
        output.show(parts_table(found, recommender.title, output.table_width()))


def _evaluate(recommender: "Recommender", options: Namespace) -> None:
    from tui_ir.cli import output
    from tui_ir.recommend.held_out import USERS_RANKED
    from tui_ir.render.ratings import evaluation_lines

    users = USERS_RANKED if options.users is None else options.users
    found = recommender.evaluate(options.test, options.model, options.k, users)
    output.note(*found.notes)
    if options.json:
        systems = [vars(result) for result in found.results]
        counts = {"ratings": found.ratings, "users": found.users, "liked_from": found.liked_from}
        output.show_json({"rmse": found.rmse, "mae": found.mae, **counts, "systems": systems})
    else:
        output.show(evaluation_lines(found, output.table_width()))
