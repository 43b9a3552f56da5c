"""The search engine. To follow a query to its hits, start at `search.py`.

The rest of the package imports from here, from `arrays`, and from the `__init__` of `analysis`,
`index`, `query`, `scoring`, `models` and `values`. All else is the engine's own.
"""

from tui_ir.engine.documents import Documents, expect
from tui_ir.engine.facets import clause_for, is_countable
from tui_ir.engine.fields import Scopes, usual_fields
from tui_ir.engine.inspection import Posting, posting, postings_of
from tui_ir.engine.links import STARTS, Graph, Hits, PageRank, short_name
from tui_ir.engine.parallel import in_parallel
from tui_ir.engine.parameters import Choice, Number, Parameter, Value
from tui_ir.engine.passages import (
    AnyTerm,
    Passage,
    best_passage,
    origin_of,
    start_of_word,
    title_field,
)
from tui_ir.engine.protocol import AnySearcher
from tui_ir.engine.ranking import Hit, LocalRanking, Ranking
from tui_ir.engine.search import Searcher, Selection, check_depth
from tui_ir.engine.specs import key_and_value, name_and_settings, show_spec, show_value
from tui_ir.engine.system import COMMON, System

__all__ = [
    "COMMON",
    "STARTS",
    "AnySearcher",
    "AnyTerm",
    "Choice",
    "Documents",
    "Graph",
    "Hit",
    "Hits",
    "LocalRanking",
    "Number",
    "PageRank",
    "Parameter",
    "Passage",
    "Posting",
    "Ranking",
    "Scopes",
    "Searcher",
    "Selection",
    "System",
    "Value",
    "best_passage",
    "check_depth",
    "clause_for",
    "expect",
    "in_parallel",
    "is_countable",
    "key_and_value",
    "name_and_settings",
    "origin_of",
    "posting",
    "postings_of",
    "short_name",
    "show_spec",
    "show_value",
    "start_of_word",
    "title_field",
    "usual_fields",
]
