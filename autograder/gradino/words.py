"""All that a student reads, looked up by key in TOML files. English fills any gap."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gradino.errors import CourseError, InputError
from gradino.files import read_toml

LOCALES = Path(__file__).with_name("locales")


def languages() -> list[str]:
    return sorted(folder.name for folder in LOCALES.iterdir() if folder.is_dir())


def read_entries(path: Path) -> dict[str, Any]:
    """A text file's entries under dotted keys."""
    return dict(_flatten(read_toml(path, CourseError)))


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


class Words:
    """The engine's messages in one language, plus the `LANG.toml` of each of `folders`."""

    def __init__(self, lang: str = "en", *folders: Path) -> None:
        if lang not in languages():
            raise InputError(f"Unknown language {lang!r}. There are: {', '.join(languages())}.")
        self.lang = lang
        self._entries: dict[str, Any] = {}
        for code in dict.fromkeys(["en", lang]):
            own = [folder / f"{code}.toml" for folder in folders]
            for path in [*sorted((LOCALES / code).glob("*.toml")), *filter(Path.is_file, own)]:
                self._entries |= read_entries(path)

    def __call__(self, key: str, /, **values: object) -> str:
        """An engine message, with its `{placeholders}` filled in."""
        return str(self._entries[key]).format(**values)

    def get(self, key: str, default: Any = None) -> Any:
        """An entry as written, such as an assignment's hints. Braces in it mean nothing."""
        return self._entries.get(key, default)

    def translate(self, sentence: str) -> str:
        """A title or an `assert` message, which a course writes in English in its code."""
        return str(self.get(f"sentences.{sentence}", sentence))
