"""Inputs that are URLs or members of zip archives, as pieces in the store."""

import fnmatch
import http.client
import json
import shutil
import ssl
import time
import urllib.error
import urllib.parse
import urllib.request
import uuid
import zipfile
import zlib
from pathlib import Path, PurePosixPath

import ppiaudit
from ppiaudit.errors import InputError, RunError
from ppiaudit.flows.progress import Progress
from ppiaudit.jobs.locations import is_url, split_member, without_secrets
from ppiaudit.omissions import few
from ppiaudit.store.keys import HashedFile, Piece, text_key
from ppiaudit.store.pieces import Store, put_in_place

TIMEOUT_SECONDS = 60
PAUSES = (1, 4)  # seconds before each further try
VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
RESPONSE, CONTENT = "response.json", "content"


class Fetcher:
    """Turns each location into a local path, once per run. `pieces` are those that it used."""

    def __init__(self, store: Store, progress: Progress) -> None:
        self.store, self.progress = store, progress
        self.pieces: set[Piece] = set()
        self._paths: dict[str, Path] = {}

    def path(self, location: str) -> Path:
        if location not in self._paths:
            source, member = split_member(location)
            if member:
                self._paths[location] = self._unpacked(self.path(source), member, without_secrets(source))
            else:
                self._paths[location] = self._downloaded(location) if is_url(location) else Path(location)
        return self._paths[location]

    def _downloaded(self, url: str) -> Path:
        """The stored copy if the server says that it is current. A server that cannot be asked is an error."""
        parts, shown = urllib.parse.urlsplit(url), without_secrets(url)
        if parts.scheme not in ("http", "https") or parts.username:
            raise InputError(f"A URL at {parts.hostname} is not plain http or https. Download it, and give its path.")
        stored, is_whole, _ = self.store.find("download", text_key(url))
        known = json.loads((stored.path / RESPONSE).read_bytes()) if is_whole else {}
        headers = {VALIDATORS[name]: value for name, value in known.items()}
        request = urllib.request.Request(url, headers={"User-Agent": f"ppiaudit/{ppiaudit.__version__}", **headers})
        for pause in (*PAUSES, None):
            try:
                return self._keep(self._receive(request, shown), "download", stored.key)
            except urllib.error.HTTPError as error:
                if error.code == 304 and is_whole:
                    return self._content(stored)
                if error.code < 500 and error.code not in (408, 429):
                    raise InputError(f"{shown} answered {error.code} {error.reason}. Check the address.") from None
                cause = str(error)
            except (http.client.InvalidURL, UnicodeError):
                raise InputError(f"{shown} is not a valid URL. Write spaces and the like as %20 and so on.") from None
            except (
                urllib.error.URLError,
                http.client.HTTPException,
                ConnectionError,
                TimeoutError,
                ssl.SSLError,
            ) as error:
                cause = str(getattr(error, "reason", error))
            if pause:
                self.progress.note(f"{shown}: {cause}. Trying again.")
                time.sleep(pause)
        raise RunError(f"{shown} could not be downloaded in {len(PAUSES) + 1} tries: {cause}. Run again later.")

    def _receive(self, request: urllib.request.Request, shown: str) -> Path:
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            expected, received = response.length, 0
            file = self._new_file(urllib.parse.unquote(urllib.parse.urlsplit(request.full_url).path))
            with file.open("wb") as sink, self.progress.downloading(shown, expected) as advance:
                while block := response.read(2**18):
                    received += sink.write(block)
                    advance(len(block))
                if expected is not None and received != expected:
                    raise ConnectionError(f"it was cut after {received:,} of {expected:,} bytes")
            validators = {name: response.headers[name] for name in VALIDATORS if name in response.headers}
        (file.parents[1] / RESPONSE).write_text(json.dumps(validators))
        return file

    def _unpacked(self, archive: Path, pattern: str, shown: str) -> Path:
        stored, is_whole, _ = self.store.find("zip-member", text_key(HashedFile.of(archive).key + pattern))
        if is_whole:
            return self._content(stored)
        try:
            with zipfile.ZipFile(archive) as zipped:
                names = [name for name in zipped.namelist() if not name.endswith("/")]
                matches = [pattern] if pattern in names else fnmatch.filter(names, pattern)
                if len(matches) != 1:
                    raise InputError(
                        f"{len(matches)} members of {shown} match {pattern!r}. Name one of: {few(matches or names)}."
                    )
                with zipped.open(matches[0]) as source, (file := self._new_file(matches[0])).open("wb") as sink:
                    shutil.copyfileobj(source, sink)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(
                f"{shown} cannot be read as a zip archive ({error}). Check that it is one, and whole."
            ) from None
        return self._keep(file, "zip-member", stored.key)

    def _new_file(self, named: str) -> Path:
        """Readers go by the ending of a name, so that is kept, and nothing else of the path."""
        folder = self.store.workspace / uuid.uuid4().hex / CONTENT
        folder.mkdir(parents=True)
        return folder / (
            PurePosixPath(named.replace("\\", "/")).name[-200:].lstrip(".").replace("\0", "") or "download"
        )

    def _keep(self, file: Path, name: str, key: str) -> Path:
        piece = Piece(self.store.root / name / key)
        self.store.discard(piece.path)
        put_in_place(file.parents[1], piece)
        return self._content(piece)

    def _content(self, piece: Piece) -> Path:
        self.pieces.add(piece)
        return next((piece.path / CONTENT).iterdir())
