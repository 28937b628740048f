"""Small descriptions, for tests."""

from pathlib import Path

import pyotlogic

EXAMPLES = Path(__file__).parents[2] / "examples"

SEGMENTS = """
[segments]
consonants = "p b t d t͡ʃ l"
vowels = "a i ã"
[features]
voice = { "-" = "p t", "+" = "b d" }
place = { labial = "p b", coronal = "t d" }
[classes]
stop = "[+voice] [-voice]"
"""
GEN = 'syllables = "(C)(C)V(C)"\ndelete = "any"\ninsert = "i"\nchange = "voice"\nmax_changes = 1'
CON = 'NoCoda = "C ."\nMax = { max = "any" }'


def describe(folder, words=None, *, shapes=None, segments=SEGMENTS, gen=GEN, con=CON):
    """Write a description, and its word list if there is one."""
    inputs = f"shapes = {shapes!r}\n" if shapes else ""
    if words is not None:
        (folder / "words.txt").write_bytes(words if isinstance(words, bytes) else words.encode())
        inputs += 'words = "words.txt"'
    spec = folder / "system.toml"
    text = f"format = 1\n{segments}\n[inputs]\n{inputs}\n[candidates]\n{gen}\n[constraints]\n{con}\n"
    spec.write_text(text, encoding="utf-8")
    return spec


def generated(folder, words=None, **parts):
    return pyotlogic.generate(describe(folder, words, **parts)).analysis
