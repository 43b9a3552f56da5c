"""Lucene's explanation, a tree of prose, as rows whose shares add up to the score."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from tui_ir.collection.opensearch.connection import Json
from tui_ir.engine.scoring import Contribution, Equation
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import number

_WEIGHT = re.compile(r"weight\((.*) in \d+\)", re.DOTALL)
_COMBINED = re.compile(r"CombinedFieldQuery\(\((.*?)\)\((.*)\)\)")
_FIELDED = re.compile(r'([^:()"*]+):(.+)')
_TIE_BREAKER = re.compile(r"max plus (\S+) times others")
_FUSED = re.compile(r"(?:weights \[(.*)\] )?combination of")
_COMPUTED = re.compile(r"computed as (.*?)(?: from:?)?$")
# Lucene works in single precision.
_ROUNDING = 1e-5


class _Leaf(NamedTuple):
    """A node of the explanation that is not split further: a term in a field, or a function."""

    label: str
    field: str
    node: Json
    factor: float
    """What the nodes above it multiply its value by."""

    @property
    def share(self) -> float:
        return self.factor * self.node["value"]


def _has_terms(node: Json) -> bool:
    return bool(_WEIGHT.match(node["description"])) or any(map(_has_terms, node["details"]))


def _leaf(node: Json, factor: float) -> _Leaf:
    description = node["description"]
    if weight := _WEIGHT.match(description):
        description = weight[1]
    elif node["details"] or "function" in description.lower():
        return _Leaf("(function)", "", node, factor)
    if combined := _COMBINED.fullmatch(description):
        return _Leaf(combined[2], "", node, factor)
    if description.startswith("Synonym("):
        field = description.removeprefix("Synonym(").partition(":")[0]
        words = description.removeprefix(f"Synonym({field}:").removesuffix(")")
        return _Leaf(words.replace(f" {field}:", "|"), field, node, factor)
    description = re.sub(
        r"^ConstantScore\((\S+)\)$", r"\1", re.sub(r"\^[\d.E-]+$", "", description)
    )
    if fielded := _FIELDED.fullmatch(description):
        return _Leaf(fielded[2], fielded[1], node, factor)
    return _Leaf("(match)", "", node, factor)


def _weights(description: str, children: list[Json]) -> list[float]:
    """How much each child counts towards its parent, up to a common factor."""
    values = [child["value"] for child in children]
    tie = _TIE_BREAKER.match(description)
    if tie or description.startswith(("max of", "min of")):
        chosen = values.index((min if description.startswith("min") else max)(values))
        return [1 if n == chosen else float(tie[1]) if tie else 0 for n in range(len(values))]
    if description.startswith(("sum of", "avg of")):
        return [1] * len(children)
    if fused := _FUSED.search(description):
        stated = [float(weight) for weight in fused[1].split(",")] if fused[1] else []
        return stated if len(stated) == len(children) else [1] * len(children)
    # In a product, the children without terms only scale those that hold terms.
    return [float(_has_terms(child)) for child in children]


def _leaves(node: Json, factor: float) -> Iterator[_Leaf]:
    description, children = node["description"], node["details"]
    if not node["value"] or not factor:
        return
    is_open = description.startswith(("sum of", "max ")) or _has_terms(node)
    is_open = is_open or bool(_FUSED.search(description))
    weights = _weights(description, children) if is_open and children else []
    total = sum(w * child["value"] for w, child in zip(weights, children, strict=False))
    if _WEIGHT.match(description) or not total:
        yield _leaf(node, factor)
        return
    scale = node["value"] / total
    if description.startswith("script score"):
        # A script's working is hidden, so its share is what it adds to the terms' score.
        scale = 1
        yield _Leaf(
            "(function)", "", node | {"value": node["value"] - total, "details": []}, factor
        )
    elif math.isclose(scale, 1, rel_tol=_ROUNDING):
        scale = 1
    for weight, child in zip(weights, children, strict=True):
        yield from _leaves(child, factor * scale * weight)


def _named_values(node: Json) -> dict[str, float]:
    """The children of a formula, each by the symbol that its description starts with."""
    return {re.split("[,=]", child["description"])[0]: child["value"] for child in node["details"]}


def _working(name: str, node: Json) -> Iterator[Equation]:
    if formula := _COMPUTED.search(node["description"]):
        values = _named_values(node)
        # Lucene leaves out a boost of 1, and may give `freq` a longer name.
        known = {"boost": 1, "freq": values.get("phraseFreq", values.get("termFreq"))} | values
        numbers = re.sub(
            r"[A-Za-z]\w*",
            lambda word: word[0] if (value := known.get(word[0])) is None else number(value),
            formula[1],
        )
        yield Equation(
            name, formula[1].replace(" * ", "·"), numbers.replace(" * ", "·"), node["value"]
        )
        for symbol, child in zip(values, node["details"], strict=False):
            if child["details"]:
                yield from _working(symbol, child)
    elif _WEIGHT.match(node["description"]) and len(node["details"]) == 1:
        yield from _working(name, node["details"][0])
    else:
        yield Equation(name, " ".join(node["description"].split()).rstrip(":"), "", node["value"])
        for child in node["details"]:
            if child["description"] != "maxBoost":
                yield from _working("", child)


def _frequency(node: Json) -> float:
    if re.match("freq,|phraseFreq=|termFreq=", node["description"]):
        return node["value"]
    return sum(map(_frequency, node["details"]))


def _row(label: str, leaves: list[_Leaf], correction: float) -> Contribution:
    share = correction * sum(leaf.share for leaf in leaves)
    columns: dict[str, float | None] = {}
    if frequency := sum(_frequency(leaf.node) for leaf in leaves if _has_terms(leaf.node)):
        columns["tf"] = frequency
    for field in dict.fromkeys(leaf.field for leaf in leaves if leaf.field):
        columns[f"{field}:"] = correction * sum(p.share for p in leaves if p.field == field)

    def work_out() -> list[Equation]:
        names = [f"{leaf.field}:{label}" if leaf.field else label for leaf in leaves]
        steps = [s for name, p in zip(names, leaves, strict=True) for s in _working(name, p.node)]
        if len(leaves) == 1 and leaves[0].factor == 1:
            return steps
        times = [f"{number(leaf.factor)}·" * (leaf.factor != 1) for leaf in leaves]
        symbols = " + ".join(map(str.__add__, times, names))
        numbers = " + ".join(
            t + number(p.node["value"]) for t, p in zip(times, leaves, strict=True)
        )
        return [Equation("share", symbols, numbers, share), *steps]

    return Contribution(label, share, columns, work_out)


def rows_of(explanation: Json, score: float) -> list[Contribution]:
    """A row for each term, whichever fields it is in, and for each function."""
    grouped: dict[str, list[_Leaf]] = {}
    for leaf in _leaves(explanation, 1):
        grouped.setdefault(leaf.label, []).append(leaf)
    total = sum(leaf.share for leaves in grouped.values() for leaf in leaves)
    is_whole = math.isclose(total, score, rel_tol=10 * _ROUNDING)
    correction = score / total if is_whole and total else 1
    rows = [_row(label, leaves, correction) for label, leaves in grouped.items()]
    if not is_whole:
        step = Equation("(rest)", _("what the server's explanation leaves out"), "", score - total)
        rows.append(Contribution("(rest)", score - total, {}, lambda: [step]))
    return rows
