"""From a typed query to the terms that score and the documents that are eligible."""

from tui_ir.engine.query import syntax
from tui_ir.engine.query.autocomplete import completed, completion
from tui_ir.engine.query.binder import bind
from tui_ir.engine.query.boolean import BooleanQuery, Operand, Reading
from tui_ir.engine.query.clauses import AllOf, AnyOf, Clause, HasTerm, NoneOf
from tui_ir.engine.query.diagnosis import why_unknown
from tui_ir.engine.query.expansion import Like, Pattern, Slot, has_wildcard
from tui_ir.engine.query.filters import as_range, interval_of
from tui_ir.engine.query.lexer import QUOTES, tokenize, with_capital_operators
from tui_ir.engine.query.lookup import word_term
from tui_ir.engine.query.matches import Shape
from tui_ir.engine.query.parser import Dialect, Prose, check_length, parse
from tui_ir.engine.query.query import Query, QueryTerm
from tui_ir.engine.query.terms import Term, listed_term, shaped_term

__all__ = [
    "QUOTES",
    "AllOf",
    "AnyOf",
    "BooleanQuery",
    "Clause",
    "Dialect",
    "HasTerm",
    "Like",
    "NoneOf",
    "Operand",
    "Pattern",
    "Prose",
    "Query",
    "QueryTerm",
    "Reading",
    "Shape",
    "Slot",
    "Term",
    "as_range",
    "bind",
    "check_length",
    "completed",
    "completion",
    "has_wildcard",
    "interval_of",
    "listed_term",
    "parse",
    "shaped_term",
    "syntax",
    "tokenize",
    "why_unknown",
    "with_capital_operators",
    "word_term",
]
