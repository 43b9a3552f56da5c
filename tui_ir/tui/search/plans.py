"""Search's two layouts. Each names, for every place, the panes that take turns in it."""

from textual.geometry import Region

from tui_ir.render.hit_lists import has_scores
from tui_ir.tui.layout import NARROW, WIDE, columns, rows
from tui_ir.tui.search.view import SearchView

Places = dict[Region, list[str]]

_LEAST_TALL_HEIGHT = 24


def preview_plan(area: Region, view: SearchView, current: str, shows_model: bool) -> Places:
    """Results, a preview and a short Why. The preview lends its place to a pane that is visited."""
    lent = "model" if shows_model else "preview"
    if current not in ("query", "results", "why"):
        lent = current
    elif view.doc is None:
        return {area: ["results"]}
    is_tall = area.height >= _LEAST_TALL_HEIGHT
    if area.width < NARROW:
        results, side = rows(area, 0.5, 0.5)
        return {results: ["results"], side: ["why" if current == "why" else lent]}
    if view.is_table:
        results, side = rows(area, 1.0, 10 if is_tall else 7)
        preview, why = columns(side, 0.5, 0.5)
    else:
        results, side = columns(area, 0.42, 0.58)
        preview, why = rows(side, 1.0, 7 if is_tall else 6)
    if view.main.place is not None and not has_scores(view.results.ranking):
        return {results: ["results"], side: [lent]}
    return {results: ["results"], preview: [lent], why: ["why"]}


def five_pane_plan(area: Region, view: SearchView, current: str, shows_model: bool) -> Places:
    """The query's results, why, postings and the corpus, as far as there is room for them."""
    places: Places = {}
    reasons, lists = ["why", "model", "tree"], ["corpus", "judged"]
    query = view.results.ranking.query
    if view.explanation is None and query and query.clause and current != "why":
        # With no result to explain, the tree says more.
        reasons = ["tree"]
    under = min(max(area.height * 4 // 9, 7), 13)
    # A heading and hits of two lines take an odd number of lines.
    heights = (1.0, under - (area.height - under + 1) % 2)
    if area.width < NARROW:
        results, why = rows(area, *heights)
        reasons += ["postings", "values", *lists]
    elif view.beside:
        top, why = rows(area, *heights)
        results, beside = columns(top, 0.5, 0.5)
        places[beside] = ["beside"]
    elif shows_model:
        left, model = columns(area, 0.5, 0.5)
        places[model] = ["model", "postings", "values", *lists]
        if area.width < WIDE:
            return places | {left: ["results", "why", "tree"]}
        results, why = rows(left, *heights)
        reasons = ["why", "tree"]
    elif not (view.explanation or view.state.query.strip() or view.failed):
        # With no query, only the documents have anything to say.
        results, side = columns(area, 0.5, 0.5)
        return {results: ["results"], side: [*lists, "values"]}
    elif not view.collection.has_postings:
        # With no postings to show, the documents and their values get the room.
        main, side = columns(area, 0.7, 0.3)
        results, why = rows(main, *heights)
        if area.width >= WIDE and view.counted:
            side, values = rows(side, *heights)
            places[values] = ["values"]
        else:
            reasons.append("values")
        places[side] = lists
    elif area.width >= WIDE:
        left, middle, right = columns(area, 0.19, 0.57, 0.24)
        results, why = rows(middle, *heights)
        places[right] = ["postings"] if view.counted else ["postings", "values"]
        if view.counted:
            left, values = rows(left, *heights)
            places[values] = ["values"]
        places[left] = lists
    else:
        top, why = rows(area, *heights)
        results, side = columns(top, 0.67, 0.33)
        places[side] = ["postings", "values", *lists]
    return places | {results: ["results"], why: reasons}
