"""`matrix`: the term-document matrix."""

from argparse import Namespace

from tui_ir.cli import output
from tui_ir.cli.opening import opened
from tui_ir.collection.local import with_postings
from tui_ir.render.matrix import matrix_caption, matrix_table
from tui_ir.render.palette import FAINT
from tui_ir.render.text import span


def matrix(options: Namespace) -> None:
    collection = with_postings(opened(options), "matrix")
    with output.showing_progress():
        found = collection.matrix(options.model, options.query, options.terms, options.filter)
    if options.json:
        output.show_json(vars(found))
    elif options.format:
        output.show([matrix_table(found)], options.format)
    else:
        # Fitting the table to the terminal would drop documents without a word.
        output.show([span(matrix_caption(found), FAINT), *matrix_table(found).lines(None)])
