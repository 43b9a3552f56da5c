"""The files that a SPEC names, which a manifest states relative to its own folder."""

from collections.abc import Callable

from tui_ir.engine import key_and_value, quoted, split_parts, split_settings

# The settings that name a file, each with the values that do not.
_FILE_SETTINGS = {"synonyms": ("none",), "stopwords": ("default", "none", "given")}


def file_and_settings(text: str) -> tuple[str, str]:
    """The two halves of what follows `run:` or `python:`, as in `a.run,weight=2`."""
    file, *settings = split_settings("file=" + text)
    return key_and_value(file)[1], ",".join(settings)


def with_files(spec: str, change: Callable[[str], str]) -> str:
    """The SPEC, with each file's path replaced by what `change` makes of it."""

    def setting(text: str) -> str:
        key, value = key_and_value(text) if "=" in text else ("", "")
        usual = _FILE_SETTINGS.get(key.rpartition(".")[2])
        return text if usual is None or value in usual else f"{key}={quoted(change(value))}"

    def part(text: str) -> str:
        name, colon, settings = text.partition(":")
        run = []
        if name.strip().lower() == "run":
            file, settings = file_and_settings(settings)
            run = [quoted(change(file))]
        return name + colon + ",".join([*run, *map(setting, split_settings(settings))])

    return "+".join(map(part, split_parts(spec)))


def files_in(spec: str) -> list[str]:
    found: list[str] = []

    def note(path: str) -> str:
        found.append(path)
        return path

    with_files(spec, note)
    return found
