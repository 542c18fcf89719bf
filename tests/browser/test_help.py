import re

from modeling.version import VERSION
from tests.browser.serving import manage


def test_help_names_our_commands_as_they_are_typed_and_not_djangos(tmp_path):
    listed = dict(re.findall(r"^  (\S+) +(.*)", manage(tmp_path).stdout, re.M))
    assert listed["fit"] == "Fit a topic model to a corpus."
    assert {"start", "import-model"} <= listed.keys()
    assert not {"flush", "run-job"} & listed.keys()


def test_the_version_is_ours(tmp_path):
    assert manage(tmp_path, "--version").stdout == f"Topicarium {VERSION}\n"
