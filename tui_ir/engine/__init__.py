"""The search engine. To follow a query to its hits, start at `search.py`.

The rest of the package imports from here, from `arrays`, and from the `__init__` of `analysis`,
`index`, `query`, `scoring`, `models` and `values`. All else is the engine's own.
"""

from tui_ir.engine.documents import Documents, expect
from tui_ir.engine.facets import clause_for, is_countable
from tui_ir.engine.fields import Scopes, usual_fields
from tui_ir.engine.inspection import Posting, posting, postings_of
from tui_ir.engine.links import STARTS, Graph, HubsAndAuthorities, PageRank, short_name
from tui_ir.engine.matrix import Matrix, idf_formula, matrix_of, terms_in_order
from tui_ir.engine.outside.listing import ListedScorer, function_system, listing_model
from tui_ir.engine.outside.reranking import Reranking
from tui_ir.engine.outside.system import OutsideSystem, call, model_system
from tui_ir.engine.parallel import CORES, in_parallel
from tui_ir.engine.parameters import Choice, Number, Parameter, Value
from tui_ir.engine.passages import (
    AnyTerm,
    Passage,
    best_passage,
    commonest_word,
    origin_of,
    start_of_word,
    title_field,
)
from tui_ir.engine.protocol import AnySearcher
from tui_ir.engine.ranking import Hit, LocalRanking, Ranking
from tui_ir.engine.search import Searcher, Selection, check_depth
from tui_ir.engine.settings import ANALYSIS, COMMON
from tui_ir.engine.specs import (
    key_and_value,
    name_and_settings,
    quoted,
    show_spec,
    show_value,
    split_parts,
    split_settings,
)
from tui_ir.engine.system import Fusion, System
from tui_ir.engine.workers import in_processes

__all__ = [
    "ANALYSIS",
    "COMMON",
    "CORES",
    "STARTS",
    "AnySearcher",
    "AnyTerm",
    "Choice",
    "Documents",
    "Fusion",
    "Graph",
    "Hit",
    "HubsAndAuthorities",
    "ListedScorer",
    "LocalRanking",
    "Matrix",
    "Number",
    "OutsideSystem",
    "PageRank",
    "Parameter",
    "Passage",
    "Posting",
    "Ranking",
    "Reranking",
    "Scopes",
    "Searcher",
    "Selection",
    "System",
    "Value",
    "best_passage",
    "call",
    "check_depth",
    "clause_for",
    "commonest_word",
    "expect",
    "function_system",
    "idf_formula",
    "in_parallel",
    "in_processes",
    "is_countable",
    "key_and_value",
    "listing_model",
    "matrix_of",
    "model_system",
    "name_and_settings",
    "origin_of",
    "posting",
    "postings_of",
    "quoted",
    "short_name",
    "show_spec",
    "show_value",
    "split_parts",
    "split_settings",
    "start_of_word",
    "terms_in_order",
    "title_field",
    "usual_fields",
]
