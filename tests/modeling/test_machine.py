import pytest

from modeling import ModelingError, machine


def test_a_number_of_threads_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("TOPICARIUM_THREADS", " 3 ")
    assert machine.most_threads() == 3
    monkeypatch.setenv("TOPICARIUM_THREADS", "two")
    with pytest.raises(ModelingError, match=r"TOPICARIUM_THREADS.*“two”"):
        machine.most_threads()
