"""Getting at the code in a file, however it was packed, marked up or formatted."""

import base64
import bz2
import gzip
import html
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator

_DEEPEST = 8
_COMPRESSED: dict[bytes, Callable[[bytes], bytes]] = {
    rb"\x1f\x8b\x08": gzip.decompress,
    rb"BZh\d1AY&SY": bz2.decompress,
    rb"\xfd7zXZ\x00": lzma.decompress,
}
_OTHER_ARCHIVE = re.compile(rb"Rar!\x1a\x07|7z\xbc\xaf\x27\x1c|\x28\xb5\x2f\xfd")
_COMPILED = re.compile(rb"..\r\n[\x00-\x03]\0\0\0.{8}[c\xe3]", re.DOTALL)
_DATA_URL = re.compile(rb";base64,((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2,3})?)")
_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError)

_ESCAPE = re.compile(r"\\+(?:([nr])|t|u([0-9a-fA-F]{4}))")
_LINE_TAG = re.compile(r"</?(?:br|p|div|li|tr|pre|w:p)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_ANNOTATION = re.compile(r"""^([ \t"'>]*(?!else|try)[\w.]+):[\w.\[\], |]+=(?!=)""", re.MULTILINE)
# Parentheses, commas, quotes and prompts are left out: they come and go with the formatting.
_TOKEN = re.compile(r"\.\.\.|((?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(\w+|[-+*/@%=<.:\[\]])")


class Opaque(Exception):
    """A file that may hold code, but that cannot be read."""


def unpacked(name: str, data: bytes, depth: int = 0) -> Iterator[tuple[str, bytes]]:
    """Every file inside this one, and then the file itself."""
    if name.endswith(".pyc") or _COMPILED.match(data):
        raise Opaque(f"{name} is compiled Python")
    if depth > _DEEPEST or _OTHER_ARCHIVE.match(data):
        raise Opaque(f"{name} is packed too deeply or in an unknown way")
    try:
        members = _members(data)
    except (zipfile.BadZipFile, tarfile.TarError, *_DAMAGE) as error:
        raise Opaque(f"{name} is a damaged or encrypted archive") from error
    for member, content in members:
        yield from unpacked(f"{name}/{member}" if member else name, content, depth + 1)
    yield name, data


def _members(data: bytes) -> list[tuple[str, bytes]]:
    for magic, decompress in _COMPRESSED.items():
        if re.match(magic, data):
            return [("", decompress(data))]
    if data[257:262] == b"ustar":
        with tarfile.open(fileobj=io.BytesIO(data)) as tar:
            files = [(member.name, tar.extractfile(member)) for member in tar if member.isfile()]
            return [(name, file.read()) for name, file in files if file]
    if data.startswith(b"PK\x03\x04") or zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return [(entry.filename, archive.read(entry)) for entry in archive.infolist()]
    return [("", base64.b64decode(code + b"==")) for code in _DATA_URL.findall(data)]


def readings(text: str) -> set[str]:
    """The text as it is and as a browser shows it, with JSON's and Python's escapes undone."""
    plain = _unescaped(text)
    return {plain, html.unescape(_TAG.sub("", _LINE_TAG.sub("\n", plain)))}


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda m: chr(int(m[2], 16)) if m[2] else "\n" if m[1] else " ", text)


def uncommented(text: str) -> str:
    """The text with commented-out code brought back."""
    return re.sub(r"#+(.*)", r"\1", text)


def tokens(code: str) -> list[str]:
    """What is left of code without its comments, formatting and types of variables."""
    bare = _ANNOTATION.sub(r"\1 =", re.sub(r"#.*", "", _unescaped(code)))
    found = _TOKEN.findall(bare)
    return [word or _number(number) for number, word in found if number or word]


def _number(spelling: str) -> str:
    return repr(float(spelling.replace("_", "")))
