"""From a file or a stream to text."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

from pyotlogic.errors import InputError
from pyotlogic.files import StrPath
from pyotlogic.formats.limits import MOST_BYTES, check_limit

File = StrPath | IO[bytes]


class ReadingNote(str):
    """A note on how a file was read. Answers state it, but it is not true of a file converted from that one."""

    __slots__ = ()


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Put a place before the cause of any `InputError` in the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def name_of(file: File) -> str:
    """What messages call a file."""
    if isinstance(file, str | os.PathLike):
        return os.fspath(file)
    name = getattr(file, "name", None)
    return name if isinstance(name, str) and name != "<stdin>" else "standard input"


def read_bytes(file: File) -> bytes:
    name = name_of(file)
    try:
        with Path(file).open("rb") if isinstance(file, str | os.PathLike) else nullcontext(file) as stream:
            data = stream.read(MOST_BYTES + 1)
    except FileNotFoundError as error:
        raise InputError(f"{name}: no such file.") from error
    except IsADirectoryError as error:
        raise InputError(f"{name}: this is a folder, not a file.") from error
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: cannot be read: {getattr(error, 'strerror', None) or error}.") from error
    with placed(name):
        check_limit(len(data), MOST_BYTES, "bytes in a file")
    return data.encode() if isinstance(data, str) else data


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or Windows-1252 as text, with every line ending in a line feed."""
    from charset_normalizer import from_bytes

    # Its statistics take IPA for noise, so it gets no sample to go by and the first valid encoding wins.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], steps=1, chunk_size=1, threshold=1e9).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"{name}: this is a binary file, or text in an unknown encoding. Save it as UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(file: File) -> str:
    return decode(read_bytes(file), name_of(file))


def label(text: str) -> str:
    """A label as it is compared: in one normal form, without the spaces around it."""
    return unicodedata.normalize("NFC", text.strip())


def shown(text: str) -> str:
    """The user's text in quotes, short and on one line, for a message."""
    line = " ".join(text[:200].split())
    return f'"{line}"' if len(line) <= 60 else f'"{line[:60]}…"'
