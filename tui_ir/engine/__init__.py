"""The search engine. To follow a query to its hits, start at `search.py`.

The names here choose a system, search and read the hits. Whatever builds an index, translates a
query or shows the engine at work also takes `arrays`, and what `analysis`, `index`, `query`,
`scoring`, `models` and `values` export. All else is the engine's own.
"""

from tui_ir.engine.documents import Documents
from tui_ir.engine.facets import clause_for
from tui_ir.engine.fields import Scopes
from tui_ir.engine.inspection import Posting
from tui_ir.engine.links import STARTS, Graph, HubsAndAuthorities, PageRank
from tui_ir.engine.matrix import Matrix, matrix_of
from tui_ir.engine.outside.listing import ListedScorer, function_system, listing_model
from tui_ir.engine.outside.reranking import Reranking
from tui_ir.engine.outside.system import OutsideSystem, call, model_system
from tui_ir.engine.parameters import Choice, Number, Parameter
from tui_ir.engine.passages import AnyTerm, Passage, best_passage, start_of_word, title_field
from tui_ir.engine.protocol import AnySearcher
from tui_ir.engine.ranking import Hit, LocalRanking, Ranking
from tui_ir.engine.search import Searcher, Selection, check_depth
from tui_ir.engine.settings import ANALYSIS, COMMON
from tui_ir.engine.system import Fusion, System

__all__ = [
    "ANALYSIS",
    "COMMON",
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
    "best_passage",
    "call",
    "check_depth",
    "clause_for",
    "function_system",
    "listing_model",
    "matrix_of",
    "model_system",
    "start_of_word",
    "title_field",
]
