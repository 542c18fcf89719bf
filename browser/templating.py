from typing import Any

from django.conf import settings
from django.contrib.messages import get_messages
from django.template.loader import get_template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import linebreaks
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from browser import formats, navigation, panels
from browser.access import is_editor
from browser.charts import sparklines
from browser.colours import colour


def environment(**options: Any) -> Environment:
    made = Environment(**{**options, "undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True})
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":")}  # A chart can be half a megabyte of `tojson`.
    made.globals.update(
        colour=colour,
        get_messages=get_messages,
        is_editor=is_editor,
        panels=panels.templates,
        tabs=navigation.TABS,
        topic_tabs=navigation.TOPIC_TABS,
        document_tabs=navigation.DOCUMENT_TABS,
        word_tabs=navigation.WORD_TABS,
        sparklines=sparklines,
        static=static,
        url=lambda name, *arguments: reverse(name, args=arguments),
    )
    made.filters.update(
        counted=formats.counted,
        date=formats.date,
        decimal=formats.decimal,
        duration=formats.duration,
        number=formats.number,
        paragraphs=lambda text: Markup(linebreaks(text, autoescape=True)),
        percent=formats.percent,
        signed=formats.signed,
    )
    return made


def compile_all() -> None:
    """Compiling a page's templates takes several times as long as the page, and would fall to its first reader."""
    folder = settings.ASSETS / "templates"
    for path in sorted(folder.rglob("*.html")):
        get_template(path.relative_to(folder).as_posix(), using="jinja2")
