"""Bytes to text."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from functools import lru_cache
from pathlib import Path
from typing import TextIO

# What people's programs save today. Leaving out the museum pieces makes short files surer.
_ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 "
    "iso8859-2 koi8-r mac-roman cp932 euc_jis_2004 gb18030 big5hkscs cp949"
)


def open_text(path: Path) -> TextIO:
    """Line ends of every kind become "\\n", and a byte that fits no character becomes U+FFFD."""
    about = path.stat()
    return path.open(encoding=_encoding(path, about.st_mtime_ns, about.st_size), errors="replace")


@lru_cache(64)
def _encoding(path: Path, *version: int) -> str:
    if not (sample := _sample(path)):
        return "utf-8"
    import chardet

    return chardet.detect(sample, include_encodings=_ENCODINGS.split())["encoding"] or "utf-8-sig"


def _sample(path: Path) -> bytes:
    """The detector looks at little, so from a long file it is shown the lines that are not plain ASCII."""
    sample = b""
    with path.open("rb") as stream:
        while len(sample) < 1 << 15 and (block := stream.read(1 << 16) + stream.readline(1 << 16)):
            if b"\0" in block or block.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
                sample += block
            elif not block.isascii():
                lines = [block] if len(block) < 1024 else block.splitlines(keepends=True)
                sample += b"".join(line for line in lines if not line.isascii())
    return sample


def read_text(path: Path) -> str:
    with open_text(path) as stream:
        return stream.read()
