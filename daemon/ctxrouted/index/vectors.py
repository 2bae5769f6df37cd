"""A vector for each span and each file."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ctxroute.repo.sources import Reader, decode, split_lines
from ctxrouted.arrays import Floats, Ints, resized
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.loader import BATCH_FILES, File, Loader, digest_of
from ctxrouted.index.model import Model, as_words

OUTLINE_BATCH = 500
OUTLINE_CHARS = 1500
SCALE = 400  # span vectors are kept as bytes; the parts of a unit vector seldom pass 127 / 400


@dataclass(frozen=True, slots=True, eq=False)
class Embedded:
    digest: bytes
    spans: Ints  # a row for each span, times SCALE; or just one for the file


@dataclass(frozen=True, eq=False)
class Vectors:
    model: Model
    embedded: tuple[Embedded | None, ...]  # by slot
    files: Floats  # by slot: the direction of the file's spans together

    @staticmethod
    def empty(model: Model) -> "Vectors":
        return Vectors(model, (), np.zeros((0, model.dimensions), np.float32))

    @cached_property
    def common(self) -> Floats:
        """The direction that the files share."""
        return _unit(self.files.sum(axis=0))

    def of_spans(self, slot: int, file: File) -> Ints | None:
        """None unless the spans of the file's present content have been embedded."""
        found = self._current(slot, file)
        return found.spans if found and len(found.spans) == len(file.document.spans) else None

    def _current(self, slot: int, file: File) -> Embedded | None:
        found = self.embedded[slot] if slot < len(self.embedded) else None
        return found if found and found.digest == file.digest else None

    def missing(self, files: Sequence[File | None]) -> dict[int, File]:
        return {slot: file for slot, file in enumerate(files) if file and not self._current(slot, file)}

    def updated(self, changes: dict[int, Embedded], size: int) -> "Vectors":
        embedded = [*self.embedded, *[None] * (size - len(self.embedded))]
        files = resized(self.files, size)
        for slot, found in changes.items():
            embedded[slot] = found
            files[slot] = _unit(found.spans.sum(axis=0, dtype=np.float32))
        return Vectors(self.model, tuple(embedded), files)


def embed_files(root: Path, files: dict[int, File], model: Model, loader: Loader) -> Iterator[dict[int, Embedded]]:
    """In batches, so that the caller can turn to something more urgent. Files that changed meanwhile are left out."""
    tag = hashlib.sha256(model.identity).digest()[:6]
    slots = list(files)
    for first in range(0, len(slots), BATCH_FILES):
        batch = {slot: files[slot] for slot in slots[first : first + BATCH_FILES]}
        keys = {slot: tag + loader.cache_key(file.digest, file.language) for slot, file in batch.items()}
        cached = loader.cache.get(list(keys.values()))
        fresh = _embed(root, {key: batch[slot] for slot, key in keys.items() if key not in cached}, model)
        private = {keys[slot] for slot, file in batch.items() if file.is_private}
        loader.cache.put({key: rows for key, rows in fresh.items() if key not in private}, root)
        cached |= fresh
        yield {
            slot: Embedded(batch[slot].digest, np.frombuffer(cached[key], np.int8).reshape(-1, model.dimensions))
            for slot, key in keys.items()
            if key in cached
        }


def embed_outlines(files: dict[int, File], model: Model) -> Iterator[dict[int, Embedded]]:
    """One vector for each file, from its path and the names that it defines."""
    slots = list(files)
    for first in range(0, len(slots), OUTLINE_BATCH):
        batch = slots[first : first + OUTLINE_BATCH]
        texts = [as_words(f"{files[slot].path} {files[slot].document.names[:OUTLINE_CHARS]}") for slot in batch]
        rows = _as_bytes(model.embed(texts))
        yield {slot: Embedded(files[slot].digest, rows[row : row + 1]) for row, slot in enumerate(batch)}


def _as_bytes(vectors: Floats) -> Ints:
    return (vectors * SCALE).round().clip(-127, 127).astype(np.int8)


def _unit(vector: Floats) -> Floats:
    return vector / max(float(vector @ vector) ** 0.5, 1e-9)


def _embed(root: Path, files: dict[bytes, File], model: Model) -> dict[bytes, bytes]:
    reader, texts = Reader(root), {}
    for key, file in files.items():
        data = reader.read(file.path)
        if data is not None and digest_of(data) == file.digest:
            lines = split_lines(as_words(decode(data)))
            bounds = file.document.spans[:, : SpanColumn.SYMBOL].tolist()
            texts[key] = [" ".join(" ".join(lines[start - 1 : end]).split()) for start, end in bounds]
    if not texts:
        return {}
    vectors = model.embed([text for spans in texts.values() for text in spans])
    rows = _as_bytes(vectors)
    parts = np.split(rows, np.cumsum([len(spans) for spans in texts.values()])[:-1])
    return {key: part.tobytes() for key, part in zip(texts, parts, strict=True)}
