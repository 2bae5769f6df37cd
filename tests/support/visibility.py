from ctxroute.agents.events import Place
from ctxroute.privacy.visibility import Visibility


def visibility_of(root):
    """With the project's own rules alone."""
    return Visibility(root, Place.nowhere(root))


def list_files(root):
    return visibility_of(root).candidates()
