"""The formats that a fit can be exported in, and writing one without harming what is already on the disk."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from browser.caveats import refusal
from browser.exports import models, site, tables
from browser.models import Fit
from modeling import ModelingError
from modeling.progress import Progress, silent, stage


@dataclass(frozen=True)
class Format:
    title: str
    use: str
    write: Callable[[Fit, Path, Progress], None]
    suffix: str = ""  # Of the one file that it writes. Without one, it fills a folder.
    needs_counts: bool = False
    for_readers: bool = False

    def obstacle(self, fit: Fit) -> str:
        if self.for_readers:
            return refusal(fit)
        lacking = self.needs_counts and not fit.result.counted
        return "This format needs word counts, and the model was imported without them." if lacking else ""


FORMATS = {
    "site": Format(
        "Static site",
        "The pages as readers see them, to put on any web server or open without one.",
        site.write,
        for_readers=True,
    ),
    "csv": Format(
        "Tables (CSV)",
        "Documents with their metadata and shares, topics, words and trends, for a spreadsheet, R or Stata.",
        tables.write,
    ),
    "npz": Format("NumPy arrays", "Every weight, share and count, for Python.", models.write_arrays, ".npz"),
    "ldac": Format(
        "LDA-C", "The model as LDA-C writes it and TMVE reads it. It can be imported again.", models.write_ldac
    ),
    "pyldavis": Format(
        "pyLDAvis inputs", "What pyLDAvis needs to draw its topic map.", models.write_pyldavis, ".json", True
    ),
}


def export(fit: Fit, key: str, out: Path, progress: Progress = silent) -> None:
    """Write aside, then move into place. A folder is zipped if `out` ends in .zip."""
    chosen, out = FORMATS[key], out.expanduser().absolute()
    zipped = out.suffix.lower() == ".zip" and not chosen.suffix
    if obstacle := chosen.obstacle(fit):
        raise ModelingError(obstacle)
    filling = not (chosen.suffix or zipped) and out.is_dir() and not any(out.iterdir())
    if not filling:
        _check_free(out)
        out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".topicarium-", dir=out if filling else out.parent) as aside:
        made = Path(aside, "export")
        if not chosen.suffix:
            made.mkdir()
        chosen.write(fit, made, stage(progress, 0, 0.8 if zipped else 1))
        if zipped:
            made = _packed(made, stage(progress, 0.8, 1))
        moves = {part: out / part.name for part in made.iterdir()} if filling else {made: out}
        for target in moves.values():
            _check_free(target)  # It may have been taken while this was written.
        for part, target in moves.items():
            part.rename(target)


def _packed(folder: Path, progress: Progress) -> Path:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    with ZipFile(packed := folder.with_suffix(".zip"), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for done, file in enumerate(files):
            progress(done / len(files), "Packing the files")
            archive.write(file, file.relative_to(folder))
    return packed


def _check_free(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise ModelingError(f"{path} already exists. Choose another name, or move it away first.")
