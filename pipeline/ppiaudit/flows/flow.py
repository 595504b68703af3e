"""What the runner needs to know about a kind of job, and the files that a job reads."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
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

    def files(self, role: str, location: str, *, unopened: list[Path] | None = None) -> list[HashedFile]:
        """The file at `location`, or all that are not hidden below it. A folder is listed as one input.

        A file below that cannot be opened is an error, unless there is a list `unopened` to add it to.
        """
        if not (path := self.path_of(location)).is_dir():
            return [self.file(role, location)]
        hashed, listing = [], ""
        for file in _files_below(path):
            try:
                hashed.append(HashedFile.of(file))
                listing += f"{hashed[-1].key}  {file.relative_to(path)}\n"
            except InputError:
                if unopened is None:
                    raise
                unopened.append(file)
        if not hashed:
            raise InputError(f"The folder {path} has no files. Check the path.")
        digest, size = hashlib.sha256(os.fsencode(listing)).hexdigest(), sum(file.size for file in hashed)
        self.listed.append({"role": role, "path": location, "sha256": digest, "bytes": size, "files": len(hashed)})
        return hashed


def _files_below(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Links are followed, except round a loop."""
    above = (*above, folder.resolve())
    for path in sorted(path for path in folder.iterdir() if not path.name.startswith(".")):
        if not path.is_dir():
            yield path
        elif path.resolve() not in above:
            yield from _files_below(path, above)


@dataclass(frozen=True)
class Flow:
    """`compute(graph, job, inputs, folder)` adds pieces and yields, stage by stage. It writes the summary, what was
    left out and `files` into the folder, and returns its own entries for the manifest."""

    files: Sequence[str]
    compute: Callable[[Graph, Any, Inputs, Path], Stages[dict[str, Any]]]
    results: type[Results]
    page: Callable[[Any], Page]
