"""The specs that may be shown."""

from dataclasses import replace

from ctxroute.config.settings import load_settings
from ctxroute.privacy.redact import redact
from ctxroute.privacy.visibility import Visibility
from ctxroute.repo.specs import Spec, find_specs


def visible_specs(visibility: Visibility) -> list[Spec]:
    """The project's unfinished specs, redacted, less those with a hidden file."""
    specs = find_specs(visibility.root, load_settings().spec_roots)
    return [_redacted(spec) for spec in specs if not any(map(visibility.hides, spec.files))]


def _redacted(spec: Spec) -> Spec:
    return replace(spec, status=redact(spec.status), open_tasks=tuple(map(redact, spec.open_tasks)))
