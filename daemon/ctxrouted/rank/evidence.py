"""All that was looked up for one prompt, which the features are made from."""

from dataclasses import dataclass

import numpy as np

from ctxroute.repo.roles import Role
from ctxroute.text.query import Query
from ctxrouted.arrays import Bools, Floats
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.rank.meaning import prompt_vector
from ctxrouted.rank.names import NamedFile, Names, look_up_mentions, look_up_names
from ctxrouted.rank.network import Features, Network
from ctxrouted.rank.terms import Terms, look_up_terms

_ROLE_TERMS = {
    Role.TEST: frozenset({"test", "spec", "coverag", "flaki", "fixtur", "unittest", "assert"}),
    Role.DOC: frozenset({"doc", "document", "readm", "guid", "tutori", "manual"}),
    Role.EXAMPLE: frozenset({"exampl", "demo", "sampl", "benchmark", "bench"}),
    Role.CHANGELOG: frozenset({"changelog"}),
    Role.MIGRATION: frozenset({"migrat"}),
}
OPENING_TERMS = 3
SHORT_PROMPT_TERMS = 20


@dataclass(frozen=True)
class Evidence:
    snapshot: Snapshot
    query: Query
    terms: Terms
    names: Names
    named: list[NamedFile]
    meaning: Floats | None  # the prompt's vector
    prompt: Features  # the same for every file and span

    def asked_for(self, opening: bool) -> Bools:
        """For each role, whether the first line asks for such files: anywhere in it, or in its opening words."""
        terms = list(self.query.title)[: OPENING_TERMS if opening else None]
        return np.array([not _ROLE_TERMS.get(role, frozenset()).isdisjoint(terms) for role in Role])

    @property
    def attached(self) -> list[int]:
        """The slots of the files that the host has sent with the prompt."""
        return [found.slot for found in self.named if found.mention.attached and found.certainty == 1]


def gather(snapshot: Snapshot, query: Query, network: Network) -> Evidence:
    terms, names = look_up_terms(snapshot, query, network), look_up_names(snapshot, query)
    prompt: Features = {
        "prompt_terms": np.log(len(terms.hashes)),
        "prompt_names": np.log1p(names.as_code.sum()),
    }
    meaning = prompt_vector(snapshot.vectors, query) if snapshot.vectors else None
    return Evidence(snapshot, query, terms, names, look_up_mentions(snapshot, query.mentions), meaning, prompt)
