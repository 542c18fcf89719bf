"""From what the user hands over (files, folders, archives) to a flat list of plain files."""

import bz2
import errno
import gzip
import lzma
import os
import posixpath
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from modeling.errors import ModelingError
from modeling.readers.limits import Limits
from modeling.readers.values import storable

Paths = str | Path | Iterable[str | Path]

_COMPRESSIONS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (OSError, EOFError, zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, UnicodeError)
_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "icon\r"}
_ZIPPED_FORMATS = {".docx", ".xlsx", ".xlsm", ".xlsb", ".ods"}
_HARMLESS_BYTES = 200 * 10**6  # Up to this size, any expansion is allowed.


@dataclass(frozen=True)
class File:
    name: str  # As its owner knows it, with any folders and archives: "letters.zip/1850/may.txt".
    path: Path
    problem: str = ""  # Why it cannot be read, if that is known already.

    @property
    def base_name(self) -> str:
        return self.name.rpartition("/")[2]

    @cached_property
    def suffix(self) -> str:
        return posixpath.splitext(self.name)[1].lower()

    @property
    def stem(self) -> str:
        return posixpath.splitext(self.base_name)[0]

    @cached_property
    def size(self) -> int:
        return self.path.stat().st_size

    def head(self, size: int = 4096) -> bytes:
        with self.path.open("rb", buffering=0) as stream:
            return stream.read(size)


def gather(sources: Paths | Iterable[str | Path | File], scratch: Path, limits: Limits | None = None) -> list[File]:
    """Walk folders and unpack archives into `scratch`, in natural order of name, leaving out system litter."""
    unpacker = _Unpacker(scratch, limits or Limits.from_environment())
    found: list[File] = []
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        given = [source] if isinstance(source, File) else _walk(Path(source).expanduser())
        found += sorted((file for each in given for file in unpacker.expand(each)), key=natural_order)
    return found


def natural_order(file: File) -> list[Any]:
    """So that "2.txt" comes before "10.txt"."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", file.name.casefold())]


def below_shared_folders(names: list[str]) -> list[str]:
    """Each path without the folders that all of them start with. An empty one stays empty."""
    shared = len(posixpath.commonprefix([name.split("/")[:-1] for name in names if name]))
    return ["/".join(name.split("/")[shared:]) for name in names]


def is_litter(name: str) -> bool:
    parts = name.lower().replace("\\", "/").split("/")
    return any(part in _LITTER or (part.startswith((".", "~$")) and part not in (".", "..")) for part in parts)


def tidy_name(name: str) -> str:
    parts = unicodedata.normalize("NFC", storable(name)).replace("\\", "/").split("/")
    return "/".join(" ".join(part.split()) for part in parts if part not in ("", ".", ".."))


def _walk(path: Path) -> Iterator[File]:
    if not path.is_dir():
        if not path.is_file():
            raise ModelingError(f"There is no file or folder at {storable(str(path))}. Check its spelling.")
        yield File(tidy_name(path.name), path)
        return
    top = path.resolve()
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not is_litter(name)]
        here, known_as = Path(folder), Path(folder).relative_to(top.parent)
        for name in names:
            if not is_litter(name) and (found := here / name).is_file():
                yield File(tidy_name(f"{known_as}/{name}"), found)


class _Unpacker:
    """Members are written under numbers of our own, so no path in an archive can lead outside `scratch`."""

    def __init__(self, scratch: Path, limits: Limits) -> None:
        self.scratch, self.limits = scratch, limits
        self.files = self.written = self.packed_bytes = self.unpacked_bytes = 0
        scratch.mkdir(parents=True, exist_ok=True)

    def expand(self, file: File, depth: int = 0) -> Iterator[File]:
        if file.problem:
            yield file
            return
        try:
            if depth == 0:
                self.count_files(1, file)
                self.packed_bytes += file.size
            members = self.members(file)
            if members is None:
                yield file
                return
            self.limits.check("nesting", depth + 1, file.name)
            for member in members:
                yield from self.expand(member, depth + 1)
            if depth:
                file.path.unlink()
        except PermissionError:
            yield File(file.name, file.path, "You do not have permission to read it.")
        except _DAMAGE as error:
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise ModelingError(f"The disk filled up while unpacking {file.name}. Free some space.") from error
            yield File(file.name, file.path, "The archive is damaged or cut short. Pack or download it again.")

    def members(self, file: File) -> Iterator[File] | None:
        head = file.head(262)
        if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            if file.suffix in _ZIPPED_FORMATS:
                with zipfile.ZipFile(file.path) as archive:
                    self.count_bytes(sum(member.file_size for member in archive.infolist()), file)
                return None
            return self.unzip(file) if file.suffix not in (".odt", ".pptx", ".epub", ".npz", ".pages") else None
        if head[257:262] == b"ustar" and file.suffix == ".tar":
            return self.untar(file)
        opener = next((opener for magic, opener in _COMPRESSIONS.items() if head.startswith(magic)), None)
        return opener and self.decompress(file, opener)

    def unzip(self, file: File) -> Iterator[File]:
        with zipfile.ZipFile(file.path) as archive:
            members = [each for each in archive.infolist() if not each.is_dir() and not is_litter(each.filename)]
            self.count_files(len(members), file)
            self.check_bytes(self.unpacked_bytes + sum(member.file_size for member in members), file)
            for member in members:
                name = f"{file.name}/{tidy_name(_zipped_name(member))}"
                try:
                    with archive.open(member) as stream:
                        copy = self.copy(stream, name, file)
                except (RuntimeError, EOFError, zipfile.BadZipFile, zlib.error):
                    cause = "needs a password" if member.flag_bits & 1 else "is damaged or packed in an unusual way"
                    copy = File(name, file.path, f"It {cause}. Unpack the archive yourself, and import its files.")
                yield copy

    def untar(self, file: File) -> Iterator[File]:
        with tarfile.open(file.path, "r:") as archive:
            for member in archive:
                self.count_files(1, file)
                if member.isfile() and not is_litter(member.name) and (stream := archive.extractfile(member)):
                    yield self.copy(stream, f"{file.name}/{tidy_name(member.name)}", file)

    def decompress(self, file: File, opener: Callable[[Path], Any]) -> Iterator[File]:
        name = re.sub(r"(?i)\.(gz|gzip|bz2|xz)$", "", re.sub(r"(?i)\.tgz$", ".tar", file.name))
        with opener(file.path) as stream:
            copy = self.copy(stream, name, file)
        yield copy

    def copy(self, stream: IO[bytes], name: str, archive: File) -> File:
        self.written += 1
        path = self.scratch / f"{self.written}{_safe_suffix(name)}"
        with path.open("wb") as target:
            while block := stream.read(1 << 20):
                self.count_bytes(len(block), archive)
                target.write(block)
        return File(name, path)

    def count_files(self, more: int, archive: File) -> None:
        self.files += more
        self.limits.check("files", self.files, archive.name)

    def count_bytes(self, more: int, archive: File) -> None:
        self.unpacked_bytes += more
        self.check_bytes(self.unpacked_bytes, archive)

    def check_bytes(self, total: int, archive: File) -> None:
        self.limits.check("unpacked_bytes", total, archive.name)
        if total > _HARMLESS_BYTES:
            self.limits.check("expansion", total / self.packed_bytes, archive.name)


def _safe_suffix(name: str) -> str:
    found = re.search(r"\.[A-Za-z0-9]{1,8}$", name)
    return found[0].lower() if found else ""


def _zipped_name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without setting the flag that says so."""
    try:
        return member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename
