from ctxrouted.plugins.base import BuiltIn


class Guard(BuiltIn):
    pass
