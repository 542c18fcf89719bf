"""Markdown, with the simple `name: value` lines of any front matter as columns."""

import re
from functools import cache
from typing import Any

from modeling.readers.files import File
from modeling.readers.formats import plain, webpage


def read(file: File) -> dict[str, str]:
    source, facts = plain.read(file)["text"], {}
    if front := re.match(r"--- *\n(\w[\w -]*:.*?)\n(?:---|\.\.\.) *(?:\n|$)", source, re.DOTALL):
        source = source[front.end() :]
        entries = re.findall(r"^(\w[\w -]*):(.*(?:\n *- .*)*)", front[1], re.MULTILINE)
        for name, value in entries:
            listed = value.strip(" []").split(",") if value.lstrip().startswith("[") else re.split(r"\n *- ", value)
            facts[name.lower()] = "; ".join(filter(None, (item.strip(" \"'") for item in listed)))
    page = webpage.from_markup(_parser().render(source))
    return page | facts | {"text": page["text"]}


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt().enable(["table", "strikethrough"])
