import subprocess

from tests.browser.serving import MANAGE, environment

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
