from django.template import engines

from browser import templating


def test_no_reader_waits_for_a_template_to_be_compiled(published, stranger):
    compiled = engines["jinja2"].env.cache
    compiled.clear()
    templating.compile_all()
    ready = set(compiled.keys())
    for address in ("", "topics/1/", "documents/1/", "time/", "no-such-page/"):
        assert "</html>" in stranger.get(f"/c/letters/four/{address}").text
    assert set(compiled.keys()) == ready
