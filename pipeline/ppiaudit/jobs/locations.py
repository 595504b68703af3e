"""Where an input is: a path or a URL, and perhaps a member of the zip archive there."""

import os
import re
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, StringConstraints

Location = Annotated[
    str,
    StringConstraints(min_length=1),
    BeforeValidator(lambda given: str(given) if isinstance(given, Path) else given),
]


def is_url(location: str) -> bool:
    return bool(re.match(r"[a-zA-Z][a-zA-Z0-9+]+://", location))


def split_member(location: str) -> tuple[str, str | None]:
    """`archive.zip#member`, or a URL with a member after its `#`."""
    archive, _, member = location.partition("#") if is_url(location) else location.rpartition("#")
    is_member = member and (is_url(location) or (archive.lower().endswith(".zip") and not os.path.lexists(location)))
    return (archive, member) if is_member else (location, None)


def split_name(given: str) -> tuple[str | None, str]:
    """`NAME=LOCATION` or `LOCATION`. A URL, or a path that exists, is never split: it may hold a `=` itself."""
    name, equals, location = given.partition("=")
    if not equals or is_url(given) or os.path.lexists(given):
        return None, given
    return name.strip() or None, location if is_url(location) else os.path.expanduser(location)  # noqa: PTH111


def without_secrets(text: str) -> str:
    """Reports get shared, and some databases take an access key in the URL."""
    return re.sub(r"(?i)([?&][\w-]*(?:key|token|secret|signature|sig|password)=)[^&#\s\"'\\]+", r"\1…", text)
