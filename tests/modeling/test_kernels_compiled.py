"""Compiled code: it is kept between processes, and gives the same topics on any processor."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import modeling

ROOT = Path(modeling.__file__).parent.parent
FIT = """
import json, sys, zlib
import modeling
from numba.core import event
from tests.planted import plant
with event.install_recorder("numba:compile") as compiling:
    fit = modeling.fit(plant().corpus, topics=int(sys.argv[1]), sweeps=20)
    shares = modeling.families.infer(fit, fit.corpus.counts)
print(json.dumps([len(compiling.buffer), zlib.crc32(fit.topic_word.tobytes() + shares.tobytes()), modeling.__file__]))
"""


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    """A copy of the library in which nobody, not even root, can make the folder that numba would keep code in."""
    folder = tmp_path_factory.mktemp("install")
    shutil.copytree(ROOT / "modeling", folder / "modeling", ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "modeling/kernels/__pycache__").touch()
    return folder


def run(install, topics, home, **settings):
    """How many functions a new process compiled, and a checksum of its result."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment |= {"PYTHONPATH": str(ROOT), "HOME": str(home), "XDG_CACHE_HOME": str(home), **settings}
    command = [sys.executable, "-c", FIT, str(topics)]
    compiled, checksum, source = json.loads(subprocess.check_output(command, cwd=install, env=environment))
    assert Path(source).is_relative_to(install)
    return compiled, checksum


@pytest.fixture(scope="module")
def first(install):
    return run(install, 40, install / "home")


def test_a_read_only_install_compiles_once_for_any_number_of_topics(install, first):
    assert first[0] > 0
    assert run(install, 7, install / "home")[0] == 0


def test_a_plain_processor_with_nowhere_to_keep_code_gives_the_same_result(install, first):
    """`generic` has vectors of four, as NEON has."""
    assert run(install, 40, os.devnull, NUMBA_CPU_NAME="generic")[1] == first[1]


def test_listing_the_families_does_not_load_numba():
    check = "import sys, modeling; modeling.families.discover(); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True).strip() == "False"


def test_kept_code_follows_an_edit_to_a_kernel_that_it_calls_at_second_hand(tmp_path):
    def write(name, result, callee="runtime"):
        imports = f"from modeling.kernels.runtime import kernel\nfrom modeling.kernels.{callee} import *\n"
        (tmp_path / f"{name}.py").write_text(f"{imports}@kernel\ndef {name}():\n    return {result}\n")

    def called():
        program = f"import modeling.kernels as kernels; kernels.__path__.append({str(tmp_path)!r}); "
        program += "from modeling.kernels.outer import outer; print(outer(), len(outer.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-B", "-c", program], cwd=ROOT, text=True).split()

    write("outer", "middle()", "middle")
    write("middle", "inner()", "inner")
    write("inner", 1)
    assert [called(), called()] == [["1", "0"], ["1", "1"]]
    write("inner", 2)
    assert called() == ["2", "0"]


def test_no_untried_numba_is_allowed_since_the_cache_uses_its_private_names():
    (line,) = [each for each in (ROOT / "requirements.txt").read_text().splitlines() if each.startswith("numba")]
    assert ",<0." in line
