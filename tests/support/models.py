"""A tiny model2vec model, in which the words of a group share a direction."""

import json

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

GROUPS = ["authentication session token logged validate", "postage shipping weight grams express", "basket cart items"]


def make_model(folder):
    words = [(word, group) for group, line in enumerate(GROUPS) for word in line.split()]
    tokenizer = Tokenizer(
        models.WordPiece({"[UNK]": 0} | {w: n for n, (w, _) in enumerate(words, 1)}, max_input_chars_per_word=100)
    )
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    directions = np.random.default_rng(0).normal(size=(len(GROUPS), 64))
    table = np.array([np.zeros(64), *(directions[group] for _, group in words)], np.float32)
    folder.mkdir(parents=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    save_file({"embeddings": table}, str(folder / "model.safetensors"))
    (folder / "config.json").write_text(json.dumps({"normalize": True}))
    return folder
