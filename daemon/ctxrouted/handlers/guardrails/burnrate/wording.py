"""What the person reads: the notices, and the status line's part."""

import math

from ctxrouted.handlers.guardrails.burnrate.limits import Forecast

SUGGESTIONS = (
    "To make it last: switch to a smaller model (/model), start unrelated work with /clear, "
    "and pause subagents and other conversations."
)


def notice(forecast: Forecast, critical: bool, now: float) -> str:
    state = "is used up"
    if forecast.minutes_left:
        state = f"is {forecast.used_percentage:.0f}% used and, at this pace, runs out in about "
        state += _duration(forecast.minutes_left)
    text = f"ctxroute: the {forecast.name} {state}. It resets in {_duration((forecast.resets_at - now) / 60)}."
    return f"{text} {SUGGESTIONS}" if critical and forecast.minutes_left else text


def summary(rate: float, forecasts: list[Forecast]) -> str:
    """The rate, and the limit that ends first, or else the fullest."""
    parts = [f"{rate / 1000:.1f}k tok/min" if rate >= 1000 else f"{rate:.0f} tok/min"] if rate else []
    if forecasts:
        first = min(
            forecasts, key=lambda f: (math.inf if f.minutes_left is None else f.minutes_left, -f.used_percentage)
        )
        left = f", {_duration(first.minutes_left)} left" if first.minutes_left else ""
        parts.append(f"{first.name} {first.used_percentage:.0f}%{left}")
    return " · ".join(parts)


def _duration(minutes: float) -> str:
    if minutes < 90:
        return f"{max(round(minutes), 1)} min"
    return f"{minutes / 60:.1f} h" if minutes < 48 * 60 else f"{minutes / (24 * 60):.1f} days"
