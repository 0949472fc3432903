"""The cache of downloaded data sets."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from genevote.errors import InputError


class Unavailable(InputError):
    """A data set that is not in the cache and cannot be downloaded."""


@dataclass(frozen=True)
class Download:
    """A public file, with its SHA-256 or, where only that is known, its git blob id."""

    url: str
    sha256: str | None = None
    git_blob: str | None = None

    def fetch(self) -> Path:
        """The local copy. One that is already there is used as it is, and nothing is written."""
        import pooch

        folder = Path(os.environ.get("GENEVOTE_DATA_DIR") or pooch.os_cache("genevote"))
        path = folder.expanduser() / self.url.rsplit("/", 1)[1]
        if path.exists():
            return path
        try:
            pooch.get_logger().setLevel("WARNING")
            downloader = pooch.HTTPDownloader(timeout=(3, 60))
            pooch.retrieve(self.url, self.sha256, path.name, path.parent, downloader=downloader)
        except (OSError, ValueError) as error:
            raise self._refusal(path, _reason(error)) from error
        if self.git_blob and _git_blob(path) != self.git_blob:
            path.unlink()
            raise self._refusal(path, "its hash is not the expected one")
        return path

    def _refusal(self, path: Path, reason: str) -> Unavailable:
        return Unavailable(
            f"Could not download {self.url}: {reason}. Fetch it by other means and put it in "
            f"{path.parent}, or set GENEVOTE_DATA_DIR to a folder that holds {path.name}. "
            "The data sets colon and srbct need no download."
        )


def _reason(error: Exception) -> str:
    if not isinstance(error, OSError):
        return "its hash is not the expected one"
    return "the cache folder cannot be written" if error.errno else "the server did not deliver it"


def _git_blob(path: Path) -> str:
    content = path.read_bytes()
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
