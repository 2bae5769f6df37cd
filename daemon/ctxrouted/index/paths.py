"""The keys by which a file's path is found."""

from functools import lru_cache

import numpy as np

from ctxroute.repo.file_types import file_type
from ctxroute.text.terms import terms_in
from ctxrouted.arrays import Ints
from ctxrouted.index.keys import FIELD_SHIFT, Field, hashed
from ctxrouted.index.strings import strings_for

MAX_ENDING_PARTS = 5

_PACKAGE_FILES = ("__init__", "index", "mod")


def keys_of_path(path: str) -> Ints:
    folder, _, name = path.rpartition("/")
    stem = name.rpartition(".")[0] or name
    module = folder if folder and stem in _PACKAGE_FILES else f"{folder}/{stem}".lstrip("/")
    keys = {Field.ENDING << FIELD_SHIFT | hashed(ending) for ending in (*endings(path), *endings(module))}
    keys |= {Field.STRING << FIELD_SHIFT | hashed(form) for form in strings_for(path)}
    if file_type(name).language == "component":
        keys.add(Field.DEFINES << FIELD_SHIFT | hashed(component_name(module)))
    return np.array(
        [*keys, *_term_keys(Field.FOLDER, folder), *_term_keys(Field.STEM, module.rpartition("/")[2])], "u4"
    )


def component_name(module: str) -> str:
    """The tag that renders a component: `UserCard` for user-card.vue."""
    return "".join(word[:1].upper() + word[1:] for word in module.rpartition("/")[2].split("-"))


def endings(path: str) -> list[str]:
    """The last part, the last two, and so on. They are spelled so that `Auth/UserStore` meets `auth/user_store`."""
    parts = plain(path).split("/")
    return ["/".join(parts[-count:]) for count in range(1, min(len(parts), MAX_ENDING_PARTS) + 1)]


def plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


@lru_cache(maxsize=4096)
def _term_keys(field: Field, text: str) -> frozenset[int]:
    return frozenset(field << FIELD_SHIFT | hashed(term) for term in terms_in(text))
