"""What a model family adds to the pages that every fit has: findings, and the panels that show them."""

from collections.abc import Callable
from functools import cache
from typing import Any, Generic, ParamSpec

import numpy as np
from django.conf import settings

from browser.site import Name, Site

Subject = ParamSpec("Subject")


class Findings(dict[str, Callable[Subject, Any]], Generic[Subject]):
    """Each function gives what this fit can say of its subject, or None."""

    def __call__(self, *subject: Subject.args, **named: Subject.kwargs) -> dict[str, Any]:
        return {name: found for name, find in self.items() if (found := find(*subject, **named)) is not None}


OF_TOPIC: Findings[[Site, Name]] = Findings()
OF_DOCUMENT: Findings[[Site, int]] = Findings()  # By its row.
OF_PASTED: Findings[[Site, str, np.ndarray]] = Findings()  # By the text and its shares.


@cache
def templates(place: str) -> list[str]:
    """Those in `templates/panels/PLACE/`. Each shows nothing unless the fit has its part."""
    folder = settings.ASSETS / "templates" / "panels" / place
    return [f"panels/{place}/{path.name}" for path in sorted(folder.glob("*.html"))]
