"""Fetching a data set by its address."""

import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast

import requests
import urllib3

from bakeoff.data.limits import check_limit
from bakeoff.data.reading.packed import copy_within_limit, open_member
from bakeoff.errors import BakeoffError
from bakeoff.files import atomic, sha256

PAUSES = (0.5, 2.0)  # seconds before the second and third attempts
PATIENCE = 60  # seconds without a byte
PASSING_STATUSES = {408, 429, *range(500, 600)}  # too slow, too many, and the server's own faults


def download(url: str, checksum: str, member: str | None, destination: Path) -> None:
    """`checksum` is that of the download or, with a `member`, of either the zip or the member."""
    checksum = checksum.lower()
    with atomic(destination) as scratch, TemporaryDirectory(dir=destination.parent) as folder:
        file = Path(folder, "sent")
        content_encoding = _fetch(url, file)
        found = sha256(file)
        # A server may pack a file for the journey, or only call a file that is packed so.
        if content_encoding and found != checksum:
            file = _decode(file, content_encoding, url)
            found = sha256(file)
        if member:
            file = _extract(file, member, url)
            if found != checksum:
                found = sha256(file)
        if found != checksum:
            raise BakeoffError(
                f"The file at {url} has the SHA-256 checksum {found}, not {checksum}; "
                "correct sha256 if you trust that file."
            )
        file.replace(scratch)


def _fetch(url: str, path: Path) -> str | None:
    """Save the bytes as they are sent. Returns their Content-Encoding."""
    pauses = list(PAUSES)
    while True:
        try:
            with requests.get(url, stream=True, timeout=PATIENCE) as response:
                response.raise_for_status()
                check_limit("bytes", response.raw.length_remaining or 0, url)
                with path.open("wb") as file:
                    copy_within_limit(cast(IO[bytes], response.raw), file, url)
            return response.headers.get("Content-Encoding")
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            cause, may_pass = _explain(error)
            if not (may_pass and pauses):
                raise BakeoffError(f"Cannot download {url}: {cause}.") from error
        time.sleep(pauses.pop(0))


def _explain(error: Exception) -> tuple[str, bool]:
    """The cause with its remedy, and whether another attempt may go better."""
    advice = "check the url and the network"
    if isinstance(error, requests.exceptions.SSLError):
        return (
            "TLS failed, so the server's certificate is not trusted or it speaks no HTTPS; check "
            "the url, or name your network's certificates in REQUESTS_CA_BUNDLE"
        ), False
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status, reason = error.response.status_code, error.response.reason
        return f"the server answered {status} {reason}; {advice}", status in PASSING_STATUSES
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return f"the connection failed; {advice}", True
    if isinstance(error, requests.RequestException):
        return f"{error}; {advice}", False
    return f"the connection was cut before the end; {advice}", True


def _decode(sent: Path, content_encoding: str, url: str) -> Path:
    decoded = sent.with_name("decoded")
    headers = {"Content-Encoding": content_encoding}
    with sent.open("rb") as source, decoded.open("wb") as file:
        body = urllib3.HTTPResponse(source, headers, preload_content=False)
        try:
            copy_within_limit(cast(IO[bytes], body), file, f"Unpacked, {url}")
        except urllib3.exceptions.DecodeError:
            return sent  # it is not what the server called it, and its checksum is wrong
    return decoded


def _extract(archive: Path, member: str, url: str) -> Path:
    extracted = archive.with_name("member")
    try:
        with zipfile.ZipFile(archive) as bundle, extracted.open("wb") as file:
            copy_within_limit(open_member(bundle, member, url), file, f"Unpacked, {url}")
    except zipfile.BadZipFile as error:
        raise BakeoffError(f"The file at {url} is no whole zip; remove member.") from error
    return extracted
