"""Sessions and their tokens."""

import os.path, json as codec
from . import signals
from ..store.users import User, load as load_user
from .errors import *

# Seconds.
LIFETIME = 3600
shorten = lambda token: token[:8]


# One for each signed-in browser.
@register("session")
class Session(base.Model, Expiring):
    """A signed-in user.

    Expires when idle.
    """

    table: str = "sessions"  # not a comment line

    @traced
    async def validate(
        self, token: Token
    ) -> list[User]:
        # The key rotates daily.
        claims = codec.loads(token)

        def fresh(claim):
            return claim.age() < LIFETIME

        return [load_user(c) for c in claims if fresh(c)]


type Token = str

try:
    FAST = True
except ImportError:
    pass
