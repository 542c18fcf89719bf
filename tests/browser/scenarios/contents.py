"""All that a site holds, to compare with another. Runs in a `manage.py shell`."""

import hashlib
import json
from dataclasses import fields, is_dataclass

import numpy as np
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
from scipy import sparse

from browser.models import Corpus, Fit, Installation

PAGES = ["", "topics/1/", "documents/2/", "words/{word}/", "checks/", "about/", "paste/?text=ship"]


def everything():
    models = [model for model in apps.get_models(include_auto_created=True) if model is not Installation]
    rows = {model._meta.db_table: list(model.objects.order_by("pk").values()) for model in models}
    paths = [*settings.DATA.glob("store/**/*"), *settings.DATA.glob("uploads/**/*"), settings.DATA / "secret-key"]
    files = {
        str(path.relative_to(settings.DATA)): (hashlib.sha256(path.read_bytes()).hexdigest(), path.stat().st_nlink)
        for path in paths
        if path.is_file()
    }
    print(json.dumps({"rows": rows, "files": files}, default=str))


def stored():
    """Every field of every stored corpus and fit, as the code now reads it. An array is given by its digest."""

    def plain(item):
        if isinstance(item, np.ndarray):
            return f"{item.shape} {hashlib.sha256(item.tobytes()).hexdigest()[:8]}"
        if sparse.issparse(item):
            return [item.data, item.indices, item.indptr]
        return {each.name: getattr(item, each.name) for each in fields(item)} if is_dataclass(item) else sorted(item)

    found = {row.slug: row.prepared for row in Corpus.objects.all()}
    found |= {str(row): [row.result, row.index, row.draw] for row in Fit.objects.all()}
    return json.loads(json.dumps(found, default=plain))


def pages(addresses):
    """The JSON at each address, having checked that it and the main pages of every fit open for an administrator."""
    client = Client(SERVER_NAME="localhost")
    found = {address: client.get(address).json() for address in addresses}
    client.force_login(User.objects.filter(is_superuser=True).first())
    words = {fit.get_absolute_url(): fit.result.vocabulary[0] for fit in Fit.objects.all()}
    main = [base + page.format(word=word) for base, word in words.items() for page in PAGES]
    for address in {*main, *(address.removesuffix("format=json").rstrip("?&") for address in addresses)}:
        assert client.get(address).status_code == 200, address
    return found
