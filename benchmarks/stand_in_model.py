"""Build the embedding model that the published figures were measured with, where the default one was not to be had.

It is WordLlama's 256-dimension table (MIT), looked up for each word of all-MiniLM-L6-v2's faster tokenizer.

pip install --no-deps wordllama && python benchmarks/stand_in_model.py FOLDER
"""

import json
import sys
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer


def main(folder: Path) -> None:
    package = distribution("wordllama").locate_file("wordllama")
    (table,) = load_file(f"{package}/weights/l2_supercat_256.safetensors").values()
    pieces = Tokenizer.from_file(f"{package}/tokenizers/l2_supercat_tokenizer_config.json").compile()
    tokenizer = Tokenizer.from_file(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json"))
    tokenizer.padding = None
    tokenizer.truncation = None
    vocabulary = tokenizer.compile().get_vocab()
    words = sorted(vocabulary, key=vocabulary.get)
    encoded = pieces.encode_batch([word.removeprefix("##") for word in words], add_special_tokens=False)
    weights = np.array([0 if word.startswith("[") else 0.5 if word.startswith("##") else 1 for word in words])
    vectors = np.array([table[each.ids].astype(np.float32).sum(axis=0) for each in encoded]) * weights[:, None]
    folder.mkdir(parents=True, exist_ok=True)
    save_file({"embeddings": vectors.astype(np.float32)}, folder / "model.safetensors")
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text(json.dumps({"normalize": True}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
