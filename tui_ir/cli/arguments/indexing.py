"""The commands that write an index."""

from tui_ir.cli.arguments.shared import Commands
from tui_ir.i18n import _


def add_commands(commands: Commands) -> None:
    summary = _("add documents to a stored index, in place of any with the same ids")
    what = _("a file, a folder or a bundled corpus")
    index = commands.add("index", "indexing.index", summary, needs_texts=True, nargs="*", help=what)
    index.add_argument("--into", metavar="FOLDER", required=True, help=_("the index; new or not"))
    what = _("what to do with documents that a SOURCE had before and no longer has")
    index.add_argument("--gone", choices=("keep", "delete"), help=what)
    what = _("let a SOURCE overwrite any document of another source that has the same id")
    index.add_argument("--replace", action="store_true", help=what)
    index.add_argument("--optimise", action="store_true", help=_("merge its segments into one"))
    summary = _("delete from a stored index all that a query finds")
    delete = commands.add_plain("delete", "indexing.delete", summary)
    delete.add_argument("folder", metavar="FOLDER")
    delete.add_argument("query", metavar="QUERY")
    delete.add_argument("--operator", type=str.lower, choices=("and", "or"), default="or")

    summary = _("load a source into a new OpenSearch index")
    what = _("a file, a folder, a stored index or a bundled corpus")
    push = commands.add("push", "pushing.push", summary, needs_texts=True, help=what)
    push.add_argument("url", metavar="URL", help=_("such as http://localhost:9200/notes"))
    what = _("take the place of the index that is there, once every document is in")
    push.add_argument("--replace", action="store_true", help=what)
    push.add_argument("--shards", metavar="N", type=int, help=_("default: the server's"))
