import re

import pytest

from modeling.version import VERSION
from tests.browser.serving import manage, services
from tests.browser.test_backup import refusal


def test_help_names_our_commands_as_they_are_typed_and_not_djangos(tmp_path):
    listed = dict(re.findall(r"^  (\S+) +(.*)", manage(tmp_path).stdout, re.M))
    assert listed["fit"] == "Fit a topic model to a corpus."
    assert {"start", "import-model"} <= listed.keys()
    assert not {"flush", "run-job"} & listed.keys()


def test_the_version_is_ours(tmp_path):
    assert manage(tmp_path, "--version").stdout == f"Topicarium {VERSION}\n"


@pytest.mark.parametrize("arguments", [[], ["--help"], ["help", "fit"], ["migrate"]])
def test_a_bad_setting_is_named_in_one_line(tmp_path, arguments):
    services(tmp_path)["DATABASE_URL"] = "mysql://127.0.0.1/site"
    assert "DATABASE_URL must look like" in refusal(tmp_path, *arguments)
    (tmp_path / "file").touch()
    assert "The data folder cannot be used" in refusal(tmp_path / "file" / "data", *arguments)


def test_a_setting_that_is_not_a_number_is_named(tmp_path):
    services(tmp_path)["TOPICARIUM_WORKER_JOBS"] = "two"
    assert "TOPICARIUM_WORKER_JOBS cannot be read" in refusal(tmp_path, "migrate")
