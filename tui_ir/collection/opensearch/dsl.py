"""A query in the server's own language, the JSON "query DSL"."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from tui_ir.collection.opensearch.connection import Json
from tui_ir.collection.opensearch.mapping import Boosted, Indexed, Mapping
from tui_ir.engine.analysis import UNSPACED, search_units, words_of
from tui_ir.engine.index import MEASURED_TYPES, Field
from tui_ir.engine.query import QUOTES, BooleanQuery, Operand, has_wildcard, interval_of, syntax
from tui_ir.engine.values import moment_at

ID = Field("_id", "id")


class PlainWords(NamedTuple):
    """Plain words, sent in one piece so that the server's synonyms may span several."""

    text: str


class Ids(NamedTuple):
    """The documents that have these ids."""

    ids: tuple[str, ...]


RemoteClause: TypeAlias = PlainWords | Ids | Operand | BooleanQuery["RemoteClause"]


class Untranslatable(Exception):
    """The query has a part, such as NEAR, that the server is not asked to run."""


def loose(clause: RemoteClause) -> Iterator[RemoteClause]:
    """The parts of a clause that name no field, and so search the usual ones."""
    if isinstance(clause, BooleanQuery):
        for child in clause.should + clause.must + clause.filter + clause.must_not:
            yield from loose(child)
    elif isinstance(clause, PlainWords) or (isinstance(clause, Operand) and not clause.field):
        yield clause


def escaped(words: str) -> str:
    """Words that a `query_string` takes as words. It has no way to escape `<` and `>`."""
    special = r"[!-/:-@\[-`{-~]|\b(?:AND|OR|NOT|TO)\b"
    return re.sub(special, r"\\\g<0>", re.sub("[<>]", " ", words))


def as_phrase(value: str) -> str:
    """A value as a phrase to type. A phrase cannot hold a quote, so it holds the quote's code."""
    return '"' + re.sub(rf"[{QUOTES}\\]", lambda mark: f"\\u{ord(mark[0]):04x}", value) + '"'


def _decoded(text: str) -> str:
    return re.sub(r"\\u([0-9a-c][0-9a-f]{3})", lambda code: chr(int(code[1], 16)), text)


def _any_of(queries: Sequence[Json]) -> Json:
    if len(queries) < 2:
        return queries[0] if queries else {"match_none": {}}
    return {"bool": {"should": [*queries]}}


def _nested(path: str, query: Json) -> Json:
    if not path:
        return query
    return {"nested": {"path": path, "query": query, "score_mode": "max", "ignore_unmapped": True}}


def _grouped(fields: Iterable[Boosted], key: Callable[[Indexed], str]) -> dict[str, list[Boosted]]:
    groups: dict[str, list[Boosted]] = {}
    for field in fields:
        groups.setdefault(key(field.text), []).append(field)
    return groups


def _across(fields: Sequence[Boosted], write: Callable[[list[Boosted]], Json]) -> Json:
    """A query on some fields, in one part for each level of nesting that they lie at."""
    groups = _grouped(fields, lambda text: text.nested)
    return _any_of([_nested(path, write(group)) for path, group in groups.items()])


def _multi_match(text: str, fields: Sequence[Boosted], **options: object) -> Json:
    return {"multi_match": {"query": text, "fields": list(map(str, fields)), **options}}


def _pattern(node: syntax.Node) -> str | None:
    """A wildcard or a fuzzy word in Lucene's syntax; None for any other node."""
    match node:
        case syntax.Fuzzy(text, edits):
            return f"{escaped(re.sub('[<>]', '', text))}~{edits}"
        case syntax.Word(text) if has_wildcard(text):
            return "".join(c if c in "*?" else escaped(c) for c in re.sub("[<>]", "?", text))
    return None


def _query_string(pattern: str, fields: Iterable[object]) -> Json:
    """Unlike `wildcard` and `fuzzy`, a `query_string` folds a pattern as each field folds words."""
    options = {"query": pattern, "fields": list(map(str, fields)), "type": "most_fields"}
    # A leading wildcard reads every shard's whole dictionary, and would at each key.
    return {"query_string": options | {"allow_leading_wildcard": False}}


def _range(name: str, node: syntax.Range) -> Json:
    low, high = (end.strip(QUOTES + "'") for end in (node.low, node.high))
    ends = {"gte" if node.includes_low else "gt": low, "lte" if node.includes_high else "lt": high}
    stated = {key: end for key, end in ends.items() if end}
    return {"range": {name: stated}} if stated else {"exists": {"field": name}}


def _measured(field: Field, node: syntax.Node, language: str) -> Json:
    """A filter on a number, date or boolean, whose value is read as on a local index."""
    if field.type == "number" and isinstance(node, syntax.Word) and node.text.isdecimal():
        # A server's `long`, such as an order's number, has more digits than a float.
        return {"term": {field.name: int(node.text)}}
    low, high = interval_of(field, node, language)
    ends: Json = {}
    if field.type == "date":
        # A stated format takes the place of the field's own, whichever that is.
        moments = {"gte": low, "lt": high}
        ends = {k: moment_at(at).isoformat() for k, at in moments.items() if -62e9 < at < 253e9}
        ends |= {"format": "strict_date_optional_time"} if ends else {}
    elif field.type == "boolean":
        truths = [truth for truth in (False, True) if low <= truth < high]
        return {"terms": {field.name: truths}}
    else:
        # The server rounds an end to the field's precision, so an interval's "next number after
        # 9.99" must go back to being 9.99.
        for at, keys in (low, ("gte", "gt")), (high, ("lt", "lte")):
            if math.isfinite(at):
                typed = min(at, math.nextafter(at, -math.inf), key=lambda x: len(repr(x)))
                ends[keys[typed != at]] = typed
    return {"range": {field.name: ends}} if ends else {"exists": {"field": field.name}}


@dataclass(frozen=True)
class Translator:
    """Writes bound queries as the JSON that a mapping needs."""

    mapping: Mapping
    fields: Sequence[Boosted]
    """The fields that a plain word searches."""
    all_words: bool
    combines_fields: bool = False
    """Whether a word is one clause for all its fields, rather than one for each."""

    def write(self, clause: RemoteClause) -> Json:
        if isinstance(clause, PlainWords):
            return self._prose(clause.text)
        if isinstance(clause, Ids):
            return {"ids": {"values": [*clause.ids]}}
        if isinstance(clause, Operand):
            query = self._operand(clause)
            return query if clause.boost == 1 else {"bool": {"must": query, "boost": clause.boost}}
        must, should, filters, must_not = (
            list(map(self.write, children))
            for children in (clause.must, clause.should, clause.filter, clause.must_not)
        )
        if not (must or filters or must_not):
            return _any_of(should)
        # A filter on words keeps its score, since dynamic mapping makes any text look like labels.
        roles: Json = {"must": must + filters, "should": should, "must_not": must_not}
        roles["minimum_should_match"] = int(bool(should and not must))
        return {"bool": {role: value for role, value in roles.items() if value}}

    def is_cut_by_character(self, text: str) -> bool:
        """Whether the text has words of which the index holds only the single characters."""
        return self.mapping.cuts_characters and bool(UNSPACED.search(text))

    def _prose(self, text: str) -> Json:
        if not self.is_cut_by_character(text):
            return self._match(text, self.fields, self.all_words)
        # As on a local index, such prose is searched by overlapping pairs of characters.
        units = [text[start:stop] for start, stop in search_units(text)]
        pairs = [Operand(syntax.Word(unit)) for unit in units if UNSPACED.match(unit)]
        words = " ".join(unit for unit in units if not UNSPACED.match(unit))
        parts: tuple[RemoteClause, ...] = (*pairs, *[PlainWords(words)] * bool(words))
        return self.write(BooleanQuery(must=parts) if self.all_words else BooleanQuery(parts))

    def _match(self, text: str, fields: Sequence[Boosted], all_words: bool) -> Json:
        def scored_apart(group: list[Boosted]) -> Json:
            # `cross_fields` scores with a df that depends on how documents fall into shards,
            # so it only decides that each required word may be in any of the fields.
            scoring = _multi_match(text, group, type="most_fields", lenient=True)
            required = _multi_match(text, group, type="cross_fields", operator="and", lenient=True)
            return {"bool": {"filter": required, "should": scoring}} if all_words else scoring

        def combined(group: list[Boosted]) -> Json:
            # The server combines only fields that share an analyzer.
            options = {"query": text, "operator": "and" if all_words else "or"}
            alike = _grouped(group, lambda text: text.analyzer).values()
            return _any_of(
                [{"combined_fields": options | {"fields": list(map(str, x))}} for x in alike]
            )

        return _across(fields, combined if self.combines_fields else scored_apart)

    def _text_fields(self, operand: Operand) -> Sequence[Boosted]:
        """The fields in whose words an operand is looked for; none if it is a whole value."""
        if operand.field is None:
            return self.fields
        if operand.field.type != "text" or operand.exact:
            return []
        return [Boosted(self.mapping.texts(operand.field.name)[0])]

    def _operand(self, operand: Operand) -> Json:
        node, field = operand.node, operand.field
        if syntax.is_everything(node):
            return {"match_all": {}}
        if field is None or self._text_fields(operand):
            return self._in_text(node, self._text_fields(operand))
        return {"constant_score": {"filter": self._in_values(node, field), "boost": 0}}

    def _in_text(self, node: syntax.Node, fields: Sequence[Boosted]) -> Json:
        if pattern := _pattern(node):
            return _across(fields, lambda group: _query_string(pattern, group))
        match node:
            case syntax.Range():
                return _across(fields, lambda xs: _any_of([_range(x.text.name, node) for x in xs]))
            case syntax.Word(text) | syntax.Phrase(text) if len(words_of(text)) < 2:
                return self._match(_decoded(text), fields, all_words=False)
            case syntax.Word(text) | syntax.Phrase(text):
                positional = [field for field in fields if field.text.has_positions]
                if fields and not positional:
                    raise Untranslatable
                # Lucene counts the words between, where we count the steps.
                slop = node.slop - 1 if isinstance(node, syntax.Phrase) else 0
                options = {"type": "phrase", "slop": slop, "tie_breaker": 1}
                return _across(positional, lambda xs: _multi_match(_decoded(text), xs, **options))
        raise Untranslatable

    def _in_values(self, node: syntax.Node, field: Field) -> Json:
        if field is ID:
            if _pattern(node) or not isinstance(node, syntax.Word | syntax.Phrase):
                raise Untranslatable
            return {"ids": {"values": [_decoded(node.text)]}}
        is_text = field.type == "text"
        way = (self.mapping.whole_values if is_text else self.mapping.ways)(field.name)[0]
        if field.type in MEASURED_TYPES:
            query = _measured(field, node, self.mapping.language)
        elif pattern := _pattern(node):
            query = _query_string(pattern, [way.name])
        elif isinstance(node, syntax.Range):
            query = _range(way.name, node)
        elif isinstance(node, syntax.Word | syntax.Phrase):
            value: Json = {"value": _decoded(node.text)}
            query = {"term": {way.name: value | ({"case_insensitive": True} if is_text else {})}}
        else:
            raise Untranslatable
        return _nested(way.nested, query)

    def stop_word_probe(self, operand: Operand) -> Json | None:
        """A filter that every document passes if the operand is a stop word, and else none."""
        node = operand.node
        alike = _grouped(self._text_fields(operand), lambda text: text.analyzer).values()
        if (
            not alike
            or syntax.is_everything(node)
            or _pattern(node)
            or not isinstance(node, syntax.Word | syntax.Phrase)
        ):
            return None
        # The two forms of a match differ only where analysis leaves no term.
        all_if_empty, none_if_empty = (
            [_multi_match(node.text, x[:1], zero_terms_query=form, lenient=True) for x in alike]
            for form in ("all", "none")
        )
        return {"bool": {"filter": all_if_empty, "must_not": none_if_empty}}
