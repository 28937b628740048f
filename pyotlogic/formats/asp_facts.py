"""An analysis as ASP facts."""

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\0": "\ufffd"})


def quoted(text: str) -> str:
    """Text as an ASP string, which nothing in the text can end."""
    return f'"{text.translate(_ESCAPES)}"'
