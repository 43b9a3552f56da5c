"""The words of argparse's own that users meet, listed so that Babel extracts them.

Nothing imports this.
"""

from gettext import gettext as _

_("usage: ")
_("positional arguments")
_("options")
_("show this help message and exit")
_("show program's version number and exit")
_("argument %(argument_name)s: %(message)s")
_("the following arguments are required: %s")
_("one of the arguments %s is required")
_("unrecognized arguments: %s")
_("not allowed with argument %s")
_("ignored explicit argument %r")
_("expected one argument")
_("expected at most one argument")
_("expected at least one argument")
_("ambiguous option: %(option)s could match %(matches)s")
_("invalid %(type)s value: %(value)r")
_("invalid choice: %(value)r (choose from %(choices)s)")
