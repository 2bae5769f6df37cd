"""How fast tokens are spent, and how long the known limits will last."""

from ctxrouted.handlers.guardrails.burnrate.plugin import BurnRate

__all__ = ["BurnRate"]
