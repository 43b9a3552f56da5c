"""Every step-through, by name, in the order of a course."""

from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.teaching.steps.angles import Angles
from tui_ir.teaching.steps.chains import Chains
from tui_ir.teaching.steps.compression import Compression
from tui_ir.teaching.steps.dictionary import Dictionary
from tui_ir.teaching.steps.edits import Edits
from tui_ir.teaching.steps.incidence import Incidence
from tui_ir.teaching.steps.indexing import Indexing
from tui_ir.teaching.steps.latent import Latent
from tui_ir.teaching.steps.laws import Heaps, Zipf
from tui_ir.teaching.steps.merge import Merge, Skips
from tui_ir.teaching.steps.ordering import Ordering
from tui_ir.teaching.steps.phrase import PhraseMatching
from tui_ir.teaching.steps.pruning import Pruning
from tui_ir.teaching.steps.relevance import Retrieved, Sawtooth
from tui_ir.teaching.steps.sets import Sets
from tui_ir.teaching.steps.soundex import Soundex
from tui_ir.teaching.steps.surfer import Surfer
from tui_ir.teaching.steps.tf import TermFrequency
from tui_ir.teaching.steps.walk import Walk
from tui_ir.teaching.steps.wildcards import KGrams, Permuterm

WALKS: dict[str, type[Walk]] = {
    "indexing": Indexing,
    "incidence": Incidence,
    "sets": Sets,
    "merge": Merge,
    "skips": Skips,
    "ordering": Ordering,
    "phrase": PhraseMatching,
    "chains": Chains,
    "dictionary": Dictionary,
    "permuterm": Permuterm,
    "kgrams": KGrams,
    "edits": Edits,
    "soundex": Soundex,
    "compression": Compression,
    "angles": Angles,
    "tf": TermFrequency,
    "pruning": Pruning,
    "retrieved": Retrieved,
    "sawtooth": Sawtooth,
    "lsa": Latent,
    "pagerank": Surfer,
    "zipf": Zipf,
    "heaps": Heaps,
}


def walk_named(name: str) -> type[Walk]:
    if name not in WALKS:
        raise SettingError(
            _("unknown step-through “{name}”; use {names}", name=name, names=", ".join(WALKS))
        )
    return WALKS[name]
