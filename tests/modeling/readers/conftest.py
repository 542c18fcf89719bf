import pytest

from modeling.readers import Choices, Limits, Reading, gather


@pytest.fixture
def opened(tmp_path):
    """Write files, given as {name: text or bytes}, and open them for reading."""
    folders = (tmp_path / str(number) for number in range(10**6))

    def open_files(files, limits=None, every_date=False, **choices):
        folder, limits = next(folders), limits or Limits()
        for name, content in files.items():
            path = folder / "given" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        tops = dict.fromkeys(folder / "given" / name.split("/")[0] for name in files)
        return Reading(gather(tops, folder / "scratch", limits), Choices(**choices), limits, every_date=every_date)

    return open_files


@pytest.fixture
def documents(opened):
    return lambda files, **choices: list(opened(files, **choices).documents())
