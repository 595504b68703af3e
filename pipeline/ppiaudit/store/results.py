"""Result folders: every finished run under `runs/`, and a copy of the latest at the top."""

import json
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ppiaudit.errors import InputError
from ppiaudit.store.keys import sha256

MANIFEST = "manifest.json"
MANIFEST_VERSION = 1
RUN_NAME = re.compile(r"\d{4}-\d\d-\d\dT[\d.-]+")
UNFINISHED = ".ppiaudit-unfinished"


@dataclass(frozen=True)
class NewRun:
    """Write the run's files into `folder`. `publish` moves it to `destination`, and shows it at the top of `out`."""

    out: Path
    destination: Path
    previous: Path | None
    inputs: Sequence[Path]

    @property
    def folder(self) -> Path:
        return self.out / UNFINISHED / "run"

    def publish(self) -> None:
        # Copy first and rename last, so that a full disk leaves the earlier results as they were.
        copy = Path(shutil.copytree(self.folder, self.folder.with_name("copy")))
        names, kept = _files_in(copy), _listed_in(kept_runs(self.out))
        _refuse_strangers(self.out, names)
        self.folder.rename(self.destination)
        for name in sorted(names, key=lambda name: name == MANIFEST):
            (self.out / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).replace(self.out / name)
        # What an earlier run showed and this one lacks would pass for this one's. It is still under runs/.
        inputs = {path.resolve() for path in self.inputs}
        for name in {name for name, _ in kept}.difference(names):
            if (path := self.out / name).is_file() and path.resolve() not in inputs and (name, sha256(path)) in kept:
                path.unlink()


@contextmanager
def new_run(out: Path, names: Sequence[str], *, keep: Sequence[Path] = ()) -> Iterator[NewRun]:
    """Hold the folder `out` for one run, which reads the files in `keep`.

    `names` are the files to come: a stranger's file in their way is refused before any work is done.
    """
    try:
        (out / "runs").mkdir(parents=True, exist_ok=True)
        held = FileLock(out / ".ppiaudit.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another ppiaudit run is using {out}. Wait for it, or choose another --out.") from None
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise InputError(f"{out} cannot be used for output: {error.strerror}. Choose another --out.") from None
    with held:
        _refuse_strangers(out, names)
        destination = out / "runs" / f"{datetime.now(UTC):%Y-%m-%dT%H-%M-%S.%f}"
        run = NewRun(out, destination, next(reversed(kept_runs(out)), None), keep)
        shutil.rmtree(out / UNFINISHED, ignore_errors=True)
        run.folder.mkdir(parents=True)
        try:
            yield run
        finally:
            shutil.rmtree(out / UNFINISHED, ignore_errors=True)


def kept_runs(out: Path) -> list[Path]:
    """Oldest first. A folder that the user has renamed is no longer among them."""
    return sorted(path.parent for path in out.glob(f"runs/*/{MANIFEST}") if RUN_NAME.fullmatch(path.parent.name))


def delete_runs(runs: Iterable[Path]) -> None:
    """Delete what ppiaudit wrote in them. A file that the user added or edited stays."""
    for run in runs:
        for name, digest in read_manifest(run)["outputs"].items():
            if (run / name).is_file() and sha256(run / name) == digest:
                (run / name).unlink()
        (run / MANIFEST).unlink()
        for folder in (*sorted(run.rglob("*"), reverse=True), run):
            with suppress(OSError):
                folder.rmdir()


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    """Write it last: it lists the hashes by which the other files are later known to be ppiaudit's."""
    outputs = {name: sha256(folder / name) for name in _files_in(folder)}
    document = {"ppiaudit_manifest": MANIFEST_VERSION, **manifest, "outputs": outputs}
    (folder / MANIFEST).write_text(json.dumps(document, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        version = manifest["ppiaudit_manifest"]
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{folder} has no ppiaudit {MANIFEST} that can be read. Give a result folder.") from None
    if version != MANIFEST_VERSION:
        raise InputError(
            f"{folder} has format version {version}, and this ppiaudit reads {MANIFEST_VERSION}. Upgrade it."
        )
    return manifest


def _files_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def _listed_in(folders: Iterable[Path]) -> set[tuple[str, str]]:
    """The names and hashes of the files that these folders' manifests say ppiaudit wrote."""
    ours: set[tuple[str, str]] = set()
    for folder in folders:
        with suppress(InputError):
            ours |= {*read_manifest(folder)["outputs"].items(), (MANIFEST, sha256(folder / MANIFEST))}
    return ours


def _refuse_strangers(out: Path, names: Sequence[str]) -> None:
    ours = _listed_in([out, *kept_runs(out)])
    for name in names:
        path = out / name
        if path.is_symlink() or path.is_dir() or (path.exists() and (name, sha256(path)) not in ours):
            raise InputError(
                f"{path} was not written by ppiaudit, or was changed since, and would be overwritten. "
                "Move it, or choose another --out."
            )


def write_whole(path: Path, text: str) -> None:
    """Write a single file so that it is never seen half written."""
    aside = path.with_name(f".{path.name}.{uuid.uuid4().hex[:6]}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        aside.write_text(text, encoding="utf-8", newline="")
        aside.replace(path)
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another --out.") from None
    finally:
        with suppress(OSError):
            aside.unlink()
