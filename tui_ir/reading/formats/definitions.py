"""The names that source code defines, and the headings of plain-text markup, told line by line."""

import re
from pathlib import Path

from tui_ir.engine.index import Region
from tui_ir.reading.formats import files

_MODIFIER = (
    r"(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final"
    r"|abstract|sealed|async|unsafe|extern|inline|override|open|data|case|local|typedef|const)"
)
_KEYWORD = (
    r"(?:def|defp|defmodule|class|function\*?|func|fun|fn|sub|struct|enum|union|trait|interface"
    r"|type|record|object|module|namespace|macro_rules!|#[ \t]*define)"
)
_NAME = r"[^\W\d][\w$]*+"
_BY_KEYWORD = (
    # Go names a method's receiver first, and Ruby and Lua its owner.
    rf"[ \t]*+(?:{_MODIFIER} +){{0,4}}{_KEYWORD} +(?:\([^()\n]*+\) *)?(?:\w++[.:])?({_NAME})"
    # What follows tells code from a sentence in a comment that begins with `class` or `type`.
    r"(?=[ \t]*+(?:[(<{:=\[;?!]|$)|[ \t]++(?:extends|implements|struct|interface|func|do)\b)"
    rf"|#[ \t]*define +({_NAME})"
    # A constant or a variable of the whole file.
    rf"|(?:export +|pub +)?(?:(?:const|let|var|val|static) +)?({_NAME})"
    rf"(?: *:[^=\n]{{1,80}})? *(?:=(?!=)|<-)"
)
# In C and its heirs no keyword marks a function: a name, its parameters and a brace do.
_BY_BRACE = (
    r"[ \t]*+(?:[\w:<>,\[\]*&~?]++[ \t]++){0,8}[*&]*+(?:\w++::)*+"
    rf"(?!(?:if|for|foreach|while|switch|catch|return|function|using|lock)\b)({_NAME}) ?"
    r"\([^(){};]{0,500}+\)[\w \t,:<>\[\]|]{0,80}+\n?[ \t]*+\{"
)
_UNDERLINED = r"(\S.*+)\n(?:={3,}+|-{3,}+|~{3,}+|\^{3,}+|\*{3,}+|#{3,}+|\"{3,}+|\+{3,}+)[ \t]*$"
_DIRECTIVE = (
    r" *+\.\. (?:\w+:)?(?:function|class|method|attribute|data|exception|module):: +([\w.]+)"
)

_KEYWORD_LANGUAGES = "py pyi pyx rb go rs kt scala swift lua pl pm r jl ex exs"
_BRACE_LANGUAGES = "c h cc cpp cxx hpp java cs js mjs cjs jsx ts tsx php dart sh bash zsh"
_PATTERNS = {
    **dict.fromkeys(_KEYWORD_LANGUAGES.split(), _BY_KEYWORD),
    **dict.fromkeys(_BRACE_LANGUAGES.split(), f"{_BY_KEYWORD}|{_BY_BRACE}"),
    "rst": f"{_UNDERLINED}|{_DIRECTIVE}",
}


def definitions(path: Path, text: str) -> list[Region]:
    pattern = _PATTERNS.get(ending := files.suffix(path)[1:])
    # A pattern that starts with a line's end is searched for many times faster than one with `^`.
    matches = re.finditer(rf"\n(?:{pattern})", f"\n{text}", re.M) if pattern else ()
    return [
        Region(found.start(n) - 1, found.end(n) - 1, "h2" if (ending, n) == ("rst", 1) else "term")
        for found in matches
        if (n := found.lastindex)
    ]
