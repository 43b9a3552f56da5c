"""Every step-through, by name, in the order of a course."""

from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.walks.angles import Angles
from tui_ir.walks.chains import Chains
from tui_ir.walks.compression import Compression
from tui_ir.walks.dictionary import Dictionary
from tui_ir.walks.incidence import Incidence
from tui_ir.walks.indexing import Indexing
from tui_ir.walks.laws import Heaps, Zipf
from tui_ir.walks.merge import Merge, Skips
from tui_ir.walks.ordering import Ordering
from tui_ir.walks.phrase import Phrase
from tui_ir.walks.tf import TermFrequency
from tui_ir.walks.walk import Walk

WALKS: dict[str, type[Walk]] = {
    "indexing": Indexing,
    "incidence": Incidence,
    "merge": Merge,
    "skips": Skips,
    "ordering": Ordering,
    "phrase": Phrase,
    "chains": Chains,
    "dictionary": Dictionary,
    "compression": Compression,
    "angles": Angles,
    "tf": TermFrequency,
    "zipf": Zipf,
    "heaps": Heaps,
}


def walk_named(name: str) -> type[Walk]:
    if name not in WALKS:
        raise SettingError(
            _("unknown step-through “{name}”; use {names}", name=name, names=", ".join(WALKS))
        )
    return WALKS[name]
