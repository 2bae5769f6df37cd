"""What Claude Code tells its status line: the only place where it reports the context's fill and the usage limits."""

import json
from dataclasses import dataclass

from ctxroute.agents.claude.usage import IN_CONTEXT
from ctxroute.agents.fields import field, number, text

LIMITS = {"five_hour": "5-hour limit", "seven_day": "7-day limit"}


@dataclass(frozen=True)
class Limit:
    name: str
    used_percentage: float
    resets_at: float  # seconds since the epoch


@dataclass(frozen=True)
class Status:
    session: str = ""
    cwd: str = ""
    used_percentage: int | None = None  # of the window at which the host compacts; None before the first reply
    tokens: int = 0  # now in the context
    window: int = 0  # the model's, which may be larger than the one that the percentage is of
    limits: tuple[Limit, ...] = ()  # none without a subscription


def parse_status(payload: bytes) -> Status | None:
    try:
        values = json.loads(payload)
    except (ValueError, RecursionError):
        return None
    if not (session := text(values, "session_id")):
        return None
    context = field(values, "context_window")
    used = _amount(context, "used_percentage")
    return Status(
        session=session,
        cwd=text(values, "cwd"),
        used_percentage=None if used is None else round(used),
        tokens=sum(number(context, "current_usage", kind) for kind in IN_CONTEXT),
        window=number(context, "context_window_size"),
        limits=tuple(filter(None, (_limit(name, field(values, "rate_limits", key)) for key, name in LIMITS.items()))),
    )


def _limit(name: str, values: object) -> Limit | None:
    used, resets_at = _amount(values, "used_percentage"), _amount(values, "resets_at")
    return None if used is None or resets_at is None else Limit(name, used, resets_at)


def _amount(values: object, key: str) -> float | None:
    found = field(values, key)
    return float(found) if type(found) in (int, float) and 0 <= found < 2**53 else None
