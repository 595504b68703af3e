"""What the runner needs to know about a kind of job, and the files that a job reads."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ppiaudit.errors import InputError
from ppiaudit.flows.graph import Graph, Stages
from ppiaudit.report.page import Page
from ppiaudit.report.results import Results
from ppiaudit.store.keys import HashedFile


class Inputs:
    """Hashes a job's files, and keeps the list for the manifest."""

    def __init__(self, path_of: Callable[[str], Path]) -> None:
        self.path_of = path_of
        self.listed: list[dict[str, Any]] = []

    def file(self, role: str, location: str) -> HashedFile:
        hashed = HashedFile.of(self.path_of(location))
        self.listed.append({"role": role, "path": location, "sha256": hashed.key, "bytes": hashed.size})
        return hashed

    def files(self, role: str, location: str) -> list[HashedFile]:
        """The file at `location`, or all that are not hidden below it. A folder is listed as one input."""
        if not (path := self.path_of(location)).is_dir():
            return [self.file(role, location)]
        below = sorted(file for file in path.rglob("*") if file.is_file())
        visible = [file for file in below if not any(part.startswith(".") for part in file.relative_to(path).parts)]
        if not visible:
            raise InputError(f"The folder {path} has no files. Check the path.")
        hashed = [HashedFile.of(file) for file in visible]
        listing = "".join(f"{file.key}  {name.relative_to(path)}\n" for file, name in zip(hashed, visible, strict=True))
        digest, size = hashlib.sha256(os.fsencode(listing)).hexdigest(), sum(file.size for file in hashed)
        self.listed.append({"role": role, "path": location, "sha256": digest, "bytes": size, "files": len(hashed)})
        return hashed


@dataclass(frozen=True)
class Flow:
    """`compute(graph, job, inputs, folder)` adds pieces and yields, stage by stage. It writes the summary, what was
    left out and `files` into the folder, and returns its own entries for the manifest."""

    files: Sequence[str]
    compute: Callable[[Graph, Any, Inputs, Path], Stages[dict[str, Any]]]
    results: type[Results]
    page: Callable[[Any], Page]
