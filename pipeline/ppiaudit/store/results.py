"""Result folders: every finished run under `runs/`, and a copy of the latest at the top."""

import json
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ppiaudit.errors import InputError
from ppiaudit.store.keys import sha256

MANIFEST = "manifest.json"
MANIFEST_VERSION = 1
UNFINISHED = ".ppiaudit-unfinished"


@contextmanager
def new_run(out: Path, names: Sequence[str]) -> Iterator[Path]:
    """A folder to write a run's files into. They appear in `out` only if the block ends without an error.

    `names` are the files to come: a stranger's file in their way is refused before any work is done.
    """
    try:
        (out / "runs").mkdir(parents=True, exist_ok=True)
        held = FileLock(out / ".ppiaudit.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another ppiaudit run is using {out}. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise InputError(
            f"{out} cannot be used as the output folder: {error.strerror}. Choose another --out."
        ) from None
    with held:
        _refuse_strangers(out, names)
        staging = out / UNFINISHED
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            yield staging
            run = staging.rename(out / "runs" / f"{datetime.now(UTC):%Y-%m-%dT%H-%M-%S}-{uuid.uuid4().hex[:6]}")
            # Copy first and rename last, so that a full disk leaves the earlier results as they were.
            shutil.copytree(run, staging)
            _refuse_strangers(out, names)
            for file in sorted(staging.iterdir(), key=lambda file: file.name == MANIFEST):
                file.replace(out / file.name)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    """Write it last: it lists the hashes by which the other files are later known to be ppiaudit's."""
    outputs = {file.name: sha256(file) for file in sorted(folder.iterdir())}
    document = {"ppiaudit_manifest": MANIFEST_VERSION, **manifest, "outputs": outputs}
    (folder / MANIFEST).write_text(json.dumps(document, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def _refuse_strangers(out: Path, names: Sequence[str]) -> None:
    ours: set[tuple[str, str]] = set()
    for manifest in (out / MANIFEST, *out.glob(f"runs/*/{MANIFEST}")):
        with suppress(OSError, ValueError, KeyError, TypeError):
            document = json.loads(manifest.read_bytes())
            if document["ppiaudit_manifest"]:
                ours |= {*document["outputs"].items(), (MANIFEST, sha256(manifest))}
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
