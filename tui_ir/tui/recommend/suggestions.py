"""What the recommender's prompts offer while one types."""

from itertools import chain, islice

from tui_ir.engine.analysis import fold
from tui_ir.i18n import _
from tui_ir.recommend import Recommender
from tui_ir.recommend.spec import MODELS
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.text import span
from tui_ir.tui.dialogs import Suggestion
from tui_ir.tui.suggestions import paths

_MOST_OFFERED = 100


def models(typed: str) -> list[Suggestion]:
    """The models, each with its settings spelled out, to be edited."""
    offered = []
    for name, model in MODELS.items():
        spec = f"{name}:" + ",".join(f"{p.name}={p.default}" for p in model.parameters[:-1])
        offered.append((spec, span(name.ljust(10), STRONG) + span(_(model.summary), FAINT)))
    return offered


def sources(typed: str) -> list[Suggestion]:
    bundled = ("films", span("films", STRONG) + span("  " + _("bundled"), FAINT))
    return [bundled] * "films".startswith(typed) + paths(typed)


def users_and_items(recommender: Recommender, typed: str) -> list[Suggestion]:
    """Each suggestion answers `user ID` or `item ID`."""
    wanted, ratings = fold(typed.strip()), recommender.ratings
    users = sorted(ratings.users, key=lambda user: fold(user) != wanted)
    found = chain(
        (
            (f"user {user}", span(user) + span("  " + _("user"), FAINT))
            for user in users
            if wanted in fold(user)
        ),
        (
            (f"item {item}", span(title))
            for item in ratings.items
            if wanted in fold(title := recommender.title(item)) or wanted == fold(item)
        ),
    )
    return list(islice(found, _MOST_OFFERED))
