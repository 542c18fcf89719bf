"""Short pieces of a text."""

OPENING_CHARACTERS = 280


def measured(text: str) -> tuple[str, int]:
    """The start of a text, on one line, and its length in characters.

    Each run of space counts as one, so that padding does not make a text seem long.
    """
    line = text.replace("\n\n", " ")
    # Most texts now have only single, plain spaces, which is far quicker to tell than splitting is.
    line = line.strip() if "  " not in line and line.isprintable() else " ".join(text.split())
    return shortened(line, OPENING_CHARACTERS), len(line)


def disclosed(start: str, length: int) -> str:
    """All that readers get of a text when they get excerpts: its opening, and never more than half of it.

    It is the same wherever it appears, so no run of requests can add up to more.
    """
    return shortened(start, length // 2)


def shortened(text: str, characters: int) -> str:
    if len(text) <= characters:
        return text
    gap = text.rfind(" ", max(0, characters - 30), characters + 1)  # Some scripts have none.
    return text[: gap if gap >= 0 else characters].rstrip(" ,;:…") + "…"
