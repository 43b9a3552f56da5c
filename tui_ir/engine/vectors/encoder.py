"""A sentence-transformers model, from a folder or the Hugging Face hub: texts in, vectors out."""

import atexit
import logging
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from threading import Lock, RLock, Thread
from typing import Any, NamedTuple

import numpy as np
import xxhash

from tui_ir.engine.arrays import Array
from tui_ir.errors import Error, SettingError
from tui_ir.i18n import _
from tui_ir.plumbing import extras, progress

# Every model has one of these.
_DESCRIPTIONS = ("modules.json", "config.json")
# Tokens are seldom longer, so this much text is enough to fill a piece.
_CHARACTERS_A_TOKEN = 20
# E5's models were trained with these prefixes, which their files do not state.
_E5 = re.compile(r"\be5-(small|base|large)\b(?!-instruct)")
_E5_PROMPTS = {"query": "query: ", "document": "passage: "}
# A cancelled download goes on. Asking again waits for it, and asking for another model does not.
_LOADING: defaultdict[str, Lock] = defaultdict(Lock)
# A tokenizer cannot serve two threads at once, and PyTorch aborts if Python ends under one of them.
_ENCODING = RLock()
atexit.register(_ENCODING.acquire)


class WordPiece(NamedTuple):
    """A piece of a query, as the model's tokenizer cuts it."""

    text: str
    end: int
    """Where it ends in the query."""
    part: Array
    """What it adds to the query's vector."""


class Encoded(NamedTuple):
    """A query's vector, and the pieces that it is the sum of."""

    vector: Array
    tokens: list[WordPiece]
    """Empty unless the model's vector is the mean of its tokens' own."""

    @property
    def nbytes(self) -> int:
        return self.vector.nbytes * (1 + len(self.tokens))


class Encoder:
    """A loaded model, which turns documents and queries into vectors."""

    def __init__(self, model: Any, version: str) -> None:
        if _E5.search(version) and not any(model.prompts.values()):
            model.prompts = _E5_PROMPTS
        self.key = xxhash.xxh3_64_hexdigest(ascii((version, model.prompts, "in pieces")).encode())
        """Changes whenever the model does."""
        self.most_tokens = model.max_seq_length
        self._model = model
        self.dimensions = self.documents(["."]).shape[1]

    def pieces(self, text: str) -> Iterator[tuple[str, int]]:
        """A text in pieces that the model reads whole, each with its number of tokens."""
        tokenizer = self._model.tokenizer
        if not getattr(tokenizer, "is_fast", False):
            # Such a tokenizer tells no offsets.
            yield text, 1
            return
        with _ENCODING:
            prompt = tokenizer(self._model.prompts.get("document") or "")["input_ids"]
        room, start = self.most_tokens - len(prompt), 0
        while ahead := text[start : start + room * _CHARACTERS_A_TOKEN]:
            with _ENCODING:
                spans = tokenizer(
                    ahead, add_special_tokens=False, return_offsets_mapping=True, verbose=False
                )["offset_mapping"]
            end = len(ahead) if len(spans) <= room else max(spans[room][0], 1)
            yield ahead[:end], max(min(len(spans), room), 1)
            start += end

    def documents(self, texts: list[str]) -> Array:
        with _ENCODING:
            return self._model.encode_document(texts, show_progress_bar=False).astype(np.float32)

    def query(self, text: str) -> Encoded:
        """A query's vector, of length 1."""
        with _ENCODING:
            found = self._model.encode_query(text, output_value=None, show_progress_bar=False)
            vector = _unit(_numbers(found["sentence_embedding"]))
            return Encoded(vector, self._tokens(text, found, vector))

    def _tokens(self, text: str, found: dict[str, Any], vector: Array) -> list[WordPiece]:
        if "token_embeddings" not in found or not self._model.tokenizer.is_fast:
            return []
        parts = _numbers(found["token_embeddings"])
        total = parts.sum(axis=0)
        prompt = self._model.prompts.get("query") or ""
        cut = self._model.tokenizer(
            prompt + text, truncation=True, max_length=self.most_tokens, return_offsets_mapping=True
        )
        is_mean = total.shape == vector.shape and np.allclose(_unit(total), vector, atol=1e-4)
        if not is_mean or cut["input_ids"] != found["input_ids"].tolist():
            return []
        parts /= np.linalg.norm(total)
        return [
            WordPiece(token, end - len(prompt), part)
            for token, (_start, end), part in zip(
                cut.tokens(), cut["offset_mapping"], parts, strict=True
            )
        ]


def _numbers(tensor: Any) -> Array:
    return tensor.cpu().double().numpy()


def _unit(vector: Array) -> Array:
    return vector / (np.linalg.norm(vector) or 1)


def encoder_named(name: str) -> Encoder:
    """A folder goes before a model of the hub, where a bare name is sentence-transformers' own."""
    extras.require("dense")
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 (the other raises for an unknown user)
    with suppress(OSError):
        if any((folder / file).is_file() for file in _DESCRIPTIONS):
            return _awaited(name, str(folder.resolve()), _state_of(folder))
    if name.startswith((".", "~")) or folder.anchor or len(folder.parts) > 2:
        raise SettingError(_("“{name}” is no folder with a model in it", name=name))
    return _awaited(name, name if "/" in name else f"sentence-transformers/{name}", None)


def _state_of(folder: Path) -> str:
    files = sorted((str(file), file.stat()) for file in folder.rglob("*") if file.is_file())
    return ascii([(name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in files])


@lru_cache(maxsize=4)
def _awaited(name: str, place: str, state: str | None) -> Encoder:
    """Loading cannot be interrupted, so it has a thread of its own and the waiting can be."""
    loaded: Future[Encoder] = Future()
    activity = _("Loading the model {name}", name=name)

    def download(repository: str) -> None:
        nonlocal activity
        activity = _("Downloading the model {name}", name=name)
        _require_on_hub(repository)

    def load() -> None:
        try:
            with _LOADING[place], _quietly():
                loaded.set_result(
                    _from_hub(place, download)
                    if state is None
                    else Encoder(_model(place), f"{place} {state}")
                )
        except Error as error:
            loaded.set_exception(error)
        except Exception as error:
            # Four libraries read the model's files, and each fails in ways of its own.
            why = (
                _("it would run code of its own, which is never allowed")
                if "trust_remote_code" in str(error)
                else str(error).strip().partition("\n")[0] or type(error).__name__
            )
            cause = _("cannot load the model “{name}”: {why}", name=name, why=why)
            loaded.set_exception(SettingError(cause))

    Thread(target=load, daemon=True).start()
    while not wait([loaded], 0.1).done:
        progress.report(activity, 0)
    return loaded.result()


@contextmanager
def _quietly() -> Iterator[None]:
    """Without the libraries' own progress bars and warnings, since we report both ourselves."""
    from transformers.utils import logging as bars

    # Left to itself, tqdm starts a process for its lock, which fails inside the explorer.
    import_module("tqdm").tqdm.set_lock(RLock())
    loggers = map(logging.getLogger, ("huggingface_hub", "sentence_transformers", "transformers"))
    levels, had_bars = {logger: logger.level for logger in loggers}, bars.is_progress_bar_enabled()
    bars.disable_progress_bar()
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
        if had_bars:
            bars.enable_progress_bar()


def _model(place: str | Path) -> Any:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(place), trust_remote_code=False)
    # Without its vocabulary's file a tokenizer still loads, and reads every word as unknown.
    if len(model.tokenizer.get_vocab()) <= len(getattr(model.tokenizer, "all_special_ids", ())):
        raise FileNotFoundError(_("its tokenizer has no vocabulary"))
    return model


def _from_hub(repository: str, before_download: Callable[[str], None]) -> Encoder:
    if folder := _downloaded(repository):
        # A download that was cut short has left some files and not others.
        with suppress(Exception):
            return Encoder(_model(folder), f"{repository} {folder.name}")
    before_download(repository)
    model, folder = _model(repository), _downloaded(repository)
    assert folder
    return Encoder(model, f"{repository} {folder.name}")


def _downloaded(repository: str) -> Path | None:
    """The copy on this machine, named after its revision. Loading that asks the hub nothing."""
    from huggingface_hub import try_to_load_from_cache

    home = os.environ.get("SENTENCE_TRANSFORMERS_HOME")
    found = (try_to_load_from_cache(repository, file, home) for file in _DESCRIPTIONS)
    return next((Path(file).parent for file in found if isinstance(file, str)), None)


def _require_on_hub(repository: str) -> None:
    """Asks once, where the library would try each of a dozen files for half a minute."""
    from huggingface_hub import file_exists

    try:
        exists = any(file_exists(repository, file) for file in _DESCRIPTIONS)
    except Exception as error:
        cause = _("the model “{name}” is not on this machine, and cannot be downloaded: {why}")
        why = str(error).strip().partition("\n")[0]
        raise SettingError(cause.format(name=repository, why=why)) from None
    if not exists:
        raise SettingError(_("the Hugging Face hub has no model “{name}”", name=repository))
