"""The embedding model: fetched once in the background, and optional throughout."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ctxroute import locations
from ctxroute.storage import private_folder, stamp
from ctxrouted.arrays import Floats

RETRY_SECONDS = 3600
DOWNLOAD_SECONDS = 900
MAX_TOKENS = 512

# In a process of its own, because the hub's client would stay in the daemon's memory.
_DOWNLOAD = (
    "import sys, huggingface_hub as hub;"
    "hub.snapshot_download(sys.argv[1], local_dir=sys.argv[2], allow_patterns=['*.json', '*.safetensors'])"
)
_DOWNLOAD_ENVIRONMENT = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
_SEPARATORS = bytes(b if b > 127 or chr(b).isalnum() or b == ord("\n") else ord(" ") for b in range(256))

log = logging.getLogger(__name__)


class Model:
    def __init__(self, folder: Path) -> None:
        from model2vec_rs import StaticModel

        self._model = StaticModel.from_pretrained(folder)
        self.dimensions = self._model.dim
        self.identity = repr([(path.name, stamp(path)) for path in sorted(folder.rglob("*.safetensors"))]).encode()

    def embed(self, texts: list[str]) -> Floats:
        """A unit vector for each text, which `as_words` has prepared."""
        return self._model.encode(texts, max_length=MAX_TOKENS, normalize=True)


class ModelSource:
    """Gets the model that the settings name, on first use and without making anyone wait."""

    def __init__(self, name: str, on_loaded: Callable[[], None] = lambda: None) -> None:
        self.name = name
        self.model: Model | None = None
        self.problem = 'the model is set to "none"' if name == "none" else "not loaded yet"
        self.stage: str | None = None  # "loading" or "downloading", while that goes on
        self._on_loaded = on_loaded
        self._next_attempt = float("inf") if name == "none" else 0.0
        self._thread: threading.Thread | None = None
        self._download: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def request(self) -> None:
        with self._lock:
            if self.model is None and not self.stage and time.monotonic() >= self._next_attempt:
                self._next_attempt = time.monotonic() + RETRY_SECONDS
                self.stage = "loading"
                self._thread = threading.Thread(target=self._load, name="model", daemon=True)
                self._thread.start()

    def wait(self, seconds: float | None = None) -> None:
        if self._thread:
            self._thread.join(seconds)

    def close(self) -> None:
        if self._download:
            self._download.kill()

    def _load(self) -> None:
        try:
            self.model = Model(self._folder())
        except Exception as error:  # the library raises several kinds, and none of them may cost more than the vectors
            self.problem = f"cannot load the model {self.name}: {error}"
            log.warning(self.problem)
        else:
            self._on_loaded()
        self.stage = None

    def _folder(self) -> Path:
        given = Path(locations.home(), os.path.expanduser(self.name))
        if given.is_dir():
            return given
        if self.name.startswith(("/", "~", ".")):
            raise FileNotFoundError("no such folder")
        folder = Path(locations.cache_folder(), "models", self.name.replace("/", "--"))
        if not folder.is_dir():
            self.stage, self.problem = "downloading", f"{self.name} is being downloaded"
            self._fetch(private_folder(f"{folder}.partial")).rename(folder)
        return folder

    def _fetch(self, folder: Path) -> Path:
        environment = os.environ | _DOWNLOAD_ENVIRONMENT | {"HF_HOME": str(folder.parent / "hub")}
        command = [sys.executable, "-P", "-c", _DOWNLOAD, self.name, str(folder)]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE) as self._download:
            try:
                errors = self._download.communicate(timeout=DOWNLOAD_SECONDS)[1].decode(errors="replace")
            finally:
                self._download.kill()
        if self._download.returncode or not any(folder.rglob("*.safetensors")):
            causes = [line for line in errors.splitlines() if "Error" in line.partition(":")[0]]
            raise OSError(f"the download failed ({causes[-1][:200] if causes else 'no weights arrived'})")
        return folder


def as_words(text: str) -> str:
    """Identifiers as separate words, which static models know better than `getUserName`. Lines stay lines."""
    codes = np.frombuffer(text.encode(errors="replace").translate(_SEPARATORS), np.uint8)
    humps = ((codes[:-1] - ord("a") < 26) & (codes[1:] - ord("A") < 26)).nonzero()[0]
    return np.insert(codes, humps + 1, ord(" ")).tobytes().lower().decode()
