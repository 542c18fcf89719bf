import subprocess

from tests.browser.serving import MANAGE, environment, shell

SHARED_WORK = """import os; from browser.jobs.processes import helpers
before = dict(os.environ)
with helpers(2) as spread: print(*spread(abs, [-1, -2]))
print(os.environ == before)"""


def test_helpers_run_nothing_from_the_working_folder(tmp_path):
    (tmp_path / "select.py").write_text("open('ran', 'w').close()")
    command, env = [*MANAGE, "shell", "--verbosity=0", "--command", SHARED_WORK], environment(tmp_path / "data")
    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert not (tmp_path / "ran").exists()
    assert done.stdout == "1 2\nTrue\n", done.stderr


WARMED = """import sys; from browser.jobs.standby import _warm_up; import modeling; from tests.planted import plant
_warm_up(); before = set(sys.modules); modeling.fit(plant().corpus, topics=5)
print([name for name in sys.modules.keys() - before if name.startswith("modeling.")])"""


def test_the_process_that_stands_by_has_all_that_a_default_fit_needs(tmp_path):
    assert shell(tmp_path, WARMED) == "[]\n"
