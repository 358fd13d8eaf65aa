"""Fetching a data set by its address."""

import shutil
import time
import zipfile
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import requests

from bakeoff.data.limits import check_limit
from bakeoff.errors import BakeoffError, suggest
from bakeoff.files import atomic, sha256

PAUSES = (0.5, 2.0)  # seconds before the second and third attempts


def download(url: str, checksum: str, member: str | None, destination: Path) -> None:
    """`checksum` is that of the download or, with a `member`, of either the zip or the member."""
    with atomic(destination) as scratch, TemporaryDirectory(dir=destination.parent) as folder:
        fetched = Path(folder, "zip") if member else scratch
        _fetch(url, fetched)
        if member:
            _extract(fetched, member, scratch, url)
        if checksum.lower() not in (found := sha256(scratch), member and sha256(fetched)):
            raise BakeoffError(
                f"The file at {url} has the SHA-256 checksum {found}, not {checksum}; "
                "correct sha256 if you trust that file."
            )


def _fetch(url: str, path: Path) -> None:
    for pause in (*PAUSES, None):
        try:
            with requests.get(url, stream=True, timeout=60) as response, path.open("wb") as file:
                response.raise_for_status()
                check_limit("bytes", int(response.headers.get("Content-Length", 0)), url)
                for block in response.iter_content(1 << 20):
                    file.write(block)
                    check_limit("bytes", file.tell(), url)
            return
        except requests.HTTPError:
            cause = f"the server answered {response.status_code} {response.reason}"
            may_pass = response.status_code >= 500 or response.status_code in (408, 429)
        except requests.exceptions.ChunkedEncodingError:
            cause, may_pass = "the connection was cut before the end", True
        except (requests.ConnectionError, requests.Timeout):
            cause, may_pass = "the connection failed", True
        except requests.RequestException as error:
            cause, may_pass = str(error), False
        if pause is None or not may_pass:
            raise BakeoffError(f"Cannot download {url}: {cause}; check the url and the network.")
        time.sleep(pause)


def _extract(archive: Path, member: str, path: Path, url: str) -> None:
    try:
        with zipfile.ZipFile(archive) as bundle:
            names = bundle.namelist()
            by_base_name = [name for name in names if PurePosixPath(name).name == member]
            matches = [member] if member in names else by_base_name
            if len(matches) != 1:
                raise BakeoffError(
                    f"The zip at {url} has {len(matches)} members called {member!r}; "
                    f"{suggest(member, matches or names)}"
                )
            check_limit("bytes", bundle.getinfo(matches[0]).file_size, member)
            with bundle.open(matches[0]) as source, path.open("wb") as file:
                shutil.copyfileobj(source, file)
    except zipfile.BadZipFile as error:
        raise BakeoffError(f"The file at {url} is no whole zip; remove member.") from error
