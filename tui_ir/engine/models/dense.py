"""Dense vectors: the cosine of query and document, as a pretrained network encodes them."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array, index_of
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.schema import text_of
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.models.model import Model
from tui_ir.engine.parameters import Choice
from tui_ir.engine.query.boolean import Reading
from tui_ir.engine.query.clauses import Clause
from tui_ir.engine.query.expansion import Stem
from tui_ir.engine.query.query import Query
from tui_ir.engine.query.terms import Term
from tui_ir.engine.scoring.explanation import Contribution, Equation
from tui_ir.engine.vectors.space import CosineScorer, Space, counts_of
from tui_ir.engine.vectors.wording import wording_of
from tui_ir.errors import SettingError
from tui_ir.i18n import N_, _
from tui_ir.plumbing.rounding import number

if TYPE_CHECKING:
    from tui_ir.engine.vectors.encoder import Encoder

MAX_DOCUMENTS = 100_000
_SAMPLED_DOCUMENTS = 3000
_AXES = 8


class EncodedSpace(Space):
    """The documents as a pretrained network encodes them."""

    def __init__(self, encoder: "Encoder", index: Index, fields: tuple[str, ...]) -> None:
        from tui_ir.engine.vectors.embeddings import embed

        def text(doc: int) -> str:
            stored = index.fields_of(doc)
            texts = (text_of(stored.get(name)).strip() for name in fields)
            return " ".join(filter(None, texts))

        super().__init__(embed(encoder, index.size, text))
        self.nbytes = self.documents.nbytes

    @cached_property
    def _sample(self) -> Array:
        step = len(self.documents) // _SAMPLED_DOCUMENTS + 1
        return self.documents[::step] / self.lengths[::step, None]

    @cached_property
    def _axes(self) -> Array:
        """A network's own dimensions come in no order, so these are found as LSA's are."""
        return np.linalg.eigh(self._sample.T @ self._sample)[1][:, : -_AXES - 1 : -1]

    def on_axes(self, points: Array) -> Array:
        return points @ self._axes

    def folded_in(self, term: Term) -> Array:
        """From the average document to the average of those that hold the term."""
        holders = self.documents[term.docs] / self.lengths[term.docs, None]
        return holders.mean(axis=0) - self._sample.mean(axis=0)


class _Part(NamedTuple):
    """What one term, or all the rest, adds to the query's vector."""

    vector: Array
    term: Term | None = None
    boost: float = 1.0


def _fields_read(scope: Scope) -> tuple[str, ...]:
    """The fields that a plain word searches, title and text first."""
    index = scope.index
    searched = [index.schema.find(field.name) for field in scope.fields]
    names = [field.name for field in searched if field and field.stored]
    if not names:
        raise SettingError(_("dense needs a text field that is stored"))
    first = [name for role in ("title", "text") if (name := index.roles.get(role)) in names]
    return tuple(dict.fromkeys([*filter(None, first), *names]))


class DenseScorer(CosineScorer):
    """Encodes a query, and keeps each term's part of its vector for explanations."""

    space: EncodedSpace
    reads_any_word = True

    def __init__(self, query: Query, scope: Scope, model: str) -> None:
        from tui_ir.engine.vectors.encoder import encoder_named

        index = scope.index
        if index.count_table:
            raise SettingError(_("this needs texts, and the source has only counts"))
        if index.size > MAX_DOCUMENTS:
            cause = _("dense takes up to {most:,} documents, and there are {n:,}")
            raise SettingError(cause.format(most=MAX_DOCUMENTS, n=index.size))
        self.model, self.fields = model, _fields_read(scope)
        self.encoder = encoder = encoder_named(model)
        key = ("encoded", encoder.key, index.key, self.fields)
        self.space = index.cache.get(key, EncodedSpace, encoder, index, self.fields)
        self.query, self.scope = query, scope
        self.insights = [self]

        self.text = ""
        self.tokens: list[str] = []
        if query.reading:
            self._parts = self._parts_of_words(query.reading)
        else:
            assert query.example is not None
            self._parts = {"(match)": _Part(self.space.direction(query.example))}
        self._parts |= self._parts_from_feedback()
        # As in every model, a boost comes after the query's normalisation.
        self.point = sum(
            (part.boost * part.vector for part in self._parts.values()),
            np.zeros(encoder.dimensions),
        )

    def _parts_of_words(self, reading: Reading[Clause]) -> dict[str, _Part]:
        """A mean of tokens can be taken apart exactly. Any other vector stays whole."""
        self.text, owners = wording_of(reading)
        if not self.text.strip():
            return {}
        key = ("encoded", self.encoder.key, self.text)
        vector, tokens = self.scope.index.cache.get(key, self.encoder.query, self.text)
        self.tokens = [token.text for token in tokens]
        parts = {}
        for entry in self.query.terms:
            label = entry.term.label
            if own := [t.part for t in tokens if t.end > 0 and owners[t.end - 1] == label]:
                parts[label] = _Part(np.sum(own, axis=0), entry.term, entry.boost)
        rest = vector - sum(part.vector for part in parts.values())
        return parts | {"(rest)" if parts else "(match)": _Part(rest)}

    def _parts_from_feedback(self) -> dict[str, _Part]:
        """Terms that nobody wrote have no context to be read in, so the documents place them."""
        query = self.query
        mass = sum(entry.count * entry.boost for entry in query.terms) or 1
        return {
            entry.term.label: _Part(
                self.space.folded_in(entry.term), entry.term, entry.count * entry.boost / mass
            )
            for entry in query.terms
            if isinstance(entry.term.shape.runs[0][0], Stem)
            and (query.example is None or index_of(entry.term.docs, query.example) is None)
        }

    @property
    def labels(self) -> list[str]:
        return list(self._parts)

    def rows(self, doc: int) -> list[Contribution]:
        direction, rows = self.space.direction(doc), []
        for label, (vector, term, boost) in self._parts.items():
            length, product = float(np.linalg.norm(vector)), float(vector @ direction)
            columns = counts_of(term, doc) if term else {}
            columns |= {"query": boost * length, "document": product / (length or 1)}
            rows.append(
                Contribution(
                    label, boost * product, columns, partial(_steps, length, boost, product)
                )
            )
        return rows


def _steps(length: float, boost: float, product: float) -> list[Equation]:
    cosine = product / (length or 1)
    weighed = (_("|part|"), "")
    if boost != 1:
        weighed = (_("|part|·boost"), f"{number(length)}·{number(boost)}")
    return [
        Equation("document", _("(part·d)/|part|"), f"{number(product)}/{number(length)}", cosine),
        Equation("query", *weighed, boost * length),
    ]


def _check_name(name: str) -> None:
    if not name or not name.isprintable():
        raise SettingError(_("model must be a name on the Hugging Face hub, or a folder"))


MODEL = Model(
    "dense",
    N_("the cosine of vectors from a pretrained network, which knows synonyms"),
    (
        Choice(
            "model",
            N_("a sentence-transformers model, by its name or its folder"),
            ("paraphrase-multilingual-MiniLM-L12-v2",),
            _check_name,
        ),
    ),
    scorer=DenseScorer,
    extra="dense",
)
