"""Writing a file whole or not at all."""

import os
import threading
from collections.abc import Iterable
from pathlib import Path

from pyotlogic.errors import InputError

StrPath = str | os.PathLike[str]

# The command line takes this before it stops the process, so that no draft is left behind.
writing = threading.Lock()


def check_target(path: StrPath, inputs: Iterable[Path] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the files being read."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"{target}: this is a folder; name a file to write.")
    if not target.parent.is_dir():
        raise InputError(f"{target}: the folder {target.parent} does not exist.")
    if target.exists() and any(source.exists() and target.samefile(source) for source in inputs):
        raise InputError(f"{target}: this file is being read, so it will not be overwritten. Choose another name.")


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as a folder: {error.strerror}.") from error


def write_whole(path: StrPath, content: str | bytes, inputs: Iterable[Path] = ()) -> Path:
    """Write `content` (text as UTF-8) to `path`, which must not be one of `inputs`."""
    check_target(path, inputs)
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path}: not an ordinary file.")
    draft = target.with_name(f".pyotlogic-{os.getpid()}.part")
    with writing:
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}.") from error
        finally:
            draft.unlink(missing_ok=True)
    return Path(path)
