"""Reading text however it was saved, and writing files that are whole or absent."""

import codecs
import copy
import functools
import hashlib
import io
import os
import re
import tomllib
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from gradino.errors import GradinoError

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def encoding_of(data: bytes) -> str:
    """The codec that reads `data`. A byte-order mark decodes to U+FEFF under it."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:400:2], data[1:400:2]
    if odd.count(0) > len(odd) / 2:
        return "utf-16-le"
    if even.count(0) > len(even) / 2:
        return "utf-16-be"
    for encoding in ("utf-8", "cp1252"):
        try:
            data.decode(encoding)
        except UnicodeDecodeError:
            continue
        return encoding
    return "latin-1"


def decode(data: bytes) -> str:
    """Text without a byte-order mark, and with `\\n` ending each line."""
    text = data.decode(encoding_of(data), errors="replace").lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode(path.read_bytes())


_parse_toml = functools.lru_cache(maxsize=32)(tomllib.loads)


def read_toml(path: Path, error: type[GradinoError]) -> dict[str, Any]:
    try:
        return copy.deepcopy(_parse_toml(read_text(path)))
    except OSError as cause:
        raise error(f"Cannot read {path}: {cause.strerror}.") from cause
    except tomllib.TOMLDecodeError as cause:
        raise error(f"{path} is not valid TOML: {cause}.") from cause


def write_atomically(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    try:
        partial.write_bytes(
            content.encode(errors="backslashreplace") if isinstance(content, str) else content
        )
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def zipped(entries: Mapping[str, bytes]) -> bytes:
    """The same entries give the same bytes. Scripts are executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in entries.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def cache_folder() -> Path:
    """For what can be made again. It may not exist, and may not be writable."""
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "gradino")  # noqa: PTH111


def files_under(folder: Path) -> Iterator[Path]:
    """The files in `folder` in a fixed order, without caches and hidden files."""
    for name in sorted(os.listdir(folder)) if folder.is_dir() else ():  # noqa: PTH208
        if not name.startswith(".") and name != "__pycache__":
            path = folder / name
            if path.is_file():
                yield path
            elif not path.is_symlink():
                yield from files_under(path)


def safe_name(text: str) -> str:
    """A file name for `text` that is valid everywhere and differs for different texts."""

    def escape(match: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in match[0].encode(errors="surrogatepass"))

    name = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*%\ud800-\udfff]|^[. ]|[. ]\Z', escape, text)
    if _WINDOWS_DEVICE.match(name):
        name = re.sub("^.", escape, name)
    if not name or len(name.encode()) > 180:
        name = f"{name[:40]}%{hashlib.sha256(name.encode()).hexdigest()[:16]}"
    return name
