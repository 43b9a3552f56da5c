"""An argument parser whose own words, in its help and its errors, are in the user's language."""

import re
import sys
from argparse import Action, ArgumentParser, RawDescriptionHelpFormatter
from typing import Any, NoReturn

from tui_ir.i18n import N_, _

_HEADINGS = (N_("positional arguments"), N_("options"))
# argparse would translate these only through gettext's settings for the whole process.
_COMPLAINTS = (
    N_("argument %(argument_name)s: %(message)s"),
    N_("the following arguments are required: %s"),
    N_("one of the arguments %s is required"),
    N_("unrecognized arguments: %s"),
    N_("not allowed with argument %s"),
    N_("ignored explicit argument %r"),
    N_("expected one argument"),
    N_("expected at most one argument"),
    N_("expected at least one argument"),
    N_("ambiguous option: %(option)s could match %(matches)s"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
    N_("invalid %(type)s value: %(value)r"),
)
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sr]")


class _Formatter(RawDescriptionHelpFormatter):
    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
        """Only what a command cannot do without, since its options are listed below."""
        needed = [action for action in actions if action.required or not action.option_strings]
        if prefix is None:
            prefix, needed = _("usage: "), [Action([_("options")], "", nargs=0), *needed]
        super().add_usage(usage, needed, [], prefix)

    def start_section(self, heading: str | None) -> None:
        super().start_section(_(heading) if heading in _HEADINGS else heading)


class Parser(ArgumentParser):
    """A parser whose help, and whose one-line errors, are in the user's language."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, add_help=False, formatter_class=_Formatter)
        self.add_argument("-h", "--help", action="help", help=_("show this help message and exit"))

    # A backport, for versions whose argparse no longer changes. `parse_intermixed_args` is the
    # public way, but there it drops a leading `--`, and so takes the query `-word` for an option.
    if sys.version_info < (3, 13):

        def _match_arguments_partial(self, actions: Any, arg_strings_pattern: str) -> list[int]:
            """Lets an optional positional come after an option."""
            counts = super()._match_arguments_partial(actions, arg_strings_pattern)
            while counts and not counts[-1] and arg_strings_pattern.startswith("O", sum(counts)):
                counts.pop()
            return counts

    def error(self, message: str) -> NoReturn:
        from tui_ir.cli.output import note

        note(_("{why}; see `{command} --help`", why=_translated(message), command=self.prog))
        self.exit(2)


def _translated(complaint: str) -> str:
    """Find which of argparse's messages this is, and put its values into the translation."""
    for template in _COMPLAINTS:
        pattern = "(.*?)".join(map(re.escape, _PLACEHOLDER.split(template)))
        if found := re.fullmatch(pattern, complaint, re.DOTALL):
            values = dict(zip(_PLACEHOLDER.findall(template), found.groups(), strict=True))
            break
    else:
        return complaint
    if "%(message)s" in values:
        values["%(message)s"] = _translated(values["%(message)s"])
    return _PLACEHOLDER.sub(lambda placeholder: values[placeholder[0]], _(template))
