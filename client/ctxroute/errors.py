"""The error that commands show as a message instead of a traceback."""


class CtxrouteError(Exception):
    """Something the user can put right. The message says what failed, on what, and what to do next."""
