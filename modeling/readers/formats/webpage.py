"""HTML: the text that a reader sees, block by block."""

from modeling.readers.files import File
from modeling.readers.formats import plain

_BLOCKS = "p,div,li,dt,dd,tr,h1,h2,h3,h4,h5,h6,blockquote,pre,section,article,header,figcaption,table,ul,ol,hr"
_META = {
    "author": 'meta[name="author" i], meta[name="dc.creator" i], meta[name="citation_author"]',
    "date": 'meta[name="date" i], meta[name="dc.date" i], meta[property="article:published_time"]',
}
_BREAK = "\u2029"


def read(file: File) -> dict[str, str]:
    return from_markup(plain.read(file)["text"])


def from_markup(markup: str) -> dict[str, str]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(markup)
    cells = {
        name: "; ".join(dict.fromkeys(tag.attributes.get("content") or "" for tag in page.css(query)))
        for name, query in _META.items()
    }
    if heading := page.css_first("head title") or page.css_first("h1"):
        cells["title"] = heading.text()
    page.strip_tags(["script", "style", "noscript", "template", "svg", "nav", "footer"])
    for block in page.css(_BLOCKS):
        block.insert_before(_BREAK)
        block.insert_after(_BREAK)
    for gap in page.css("br, td, th"):
        gap.insert_after(" ")
    main = page.css_first("main") or page.body
    paragraphs = (" ".join(part.split()) for part in (main.text() if main else "").split(_BREAK))
    return cells | {"text": "\n\n".join(filter(None, paragraphs))}
