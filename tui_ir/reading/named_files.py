"""The files that a manifest or a lesson names, alone or in a SPEC.

Either may come from someone else, so it reaches only the visible files in its own folder.
"""

import os
from collections.abc import Callable
from pathlib import Path

from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.plumbing.specs import key_and_value, quoted, split_parts, split_settings

# The settings that name a file, each with the values that do not.
_FILE_SETTINGS = {"synonyms": ("none",), "stopwords": ("default", "none", "given")}


def _is_within(folder: Path, path: Path) -> bool:
    """Whether `path`, with its links followed, is in `folder` or below it, and is not hidden."""
    root, real = Path(os.path.realpath(folder)), Path(os.path.realpath(path))
    below = real.parts[len(root.parts) :]
    return real.is_relative_to(root) and not any(part.startswith(".") for part in below)


def within(folder: Path, name: str) -> Path:
    """The path of what a manifest or a lesson in `folder` calls `name`."""
    # Whoever opens the path may expand a leading `~`.
    if "\0" in name or str(folder / name).startswith("~") or not _is_within(folder, folder / name):
        cause = _("“{name}” must be in this file's folder or below it, and not hidden")
        raise SettingError(cause.format(name=name))
    return folder / name


def name_within(folder: Path, file: str) -> str:
    """What a manifest or a lesson in `folder` must call a file. The inverse of `within`."""
    path = Path(file).expanduser()
    if not _is_within(folder, path):
        cause = _("first put {file} in {folder} or below it, where it is not hidden")
        raise SettingError(cause.format(file=file, folder=folder.resolve()))
    return path.resolve().relative_to(folder.resolve()).as_posix()


def located(spec: str, path_of: Callable[[str], Path]) -> str:
    """The SPEC, with paths that lead to its files from the working folder."""
    paths = {name: str(path_of(name)) for name in files_in(spec)}
    found = with_files(spec, paths.__getitem__)
    # A name with odd quotes could be read back as further settings, which name other files.
    if set(files_in(found)) != set(paths.values()):
        raise SettingError(_("a file's name in a SPEC cannot hold these quotes"))
    return found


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
