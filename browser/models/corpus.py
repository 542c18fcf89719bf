from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.urls import get_script_prefix

import modeling
from browser.models.stored import SLUG_LENGTH, Stored, discard_own_folder


class Disclosure(models.TextChoices):
    TEXT = "text", "The full text"
    EXCERPTS = "excerpts", "Excerpts"
    METADATA = "metadata", "No text"


class CorpusQuerySet(models.QuerySet["Corpus"]):
    def ready(self) -> "CorpusQuerySet":
        """Leave out a corpus whose first import is still running."""
        return self.exclude(folder="")

    def owned_by(self, user: Any) -> "CorpusQuerySet":
        """Administrators have an owner's rights in every corpus, and alone have them in one without an owner."""
        if not (user.is_active and user.is_staff):
            return self.none()
        return self.all() if user.is_superuser else self.filter(owner=user)

    def editable_by(self, user: Any) -> "CorpusQuerySet":
        if not (user.is_active and user.is_staff) or user.is_superuser:
            return self.owned_by(user)
        return self.filter(models.Q(owner=user) | models.Q(pk__in=user.shared_corpora.values("pk")))


class Corpus(Stored):
    slug = models.SlugField(max_length=SLUG_LENGTH, unique=True, allow_unicode=True, editable=False)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    credit = models.TextField(blank=True, help_text="Where the texts come from. Shown at the foot of every page.")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    collaborators = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="shared_corpora")
    created = models.DateTimeField(auto_now_add=True)
    # Rows past this count belong to an import that has not finished.
    document_count = models.PositiveIntegerField(default=0, editable=False)
    passage_words = models.PositiveIntegerField(default=0, editable=False)
    preparation = models.JSONField(default=dict, editable=False)  # The settings of a modeling.text.Preparation.

    # What readers get, in every fit of this corpus.
    disclosure = models.CharField(max_length=10, choices=Disclosure, default=Disclosure.TEXT)
    shows_authors = models.BooleanField(default=True)
    shown_columns = models.JSONField(default=list, blank=True)
    source_column = models.TextField(blank=True, help_text="The column that holds each document's web address.")

    objects = CorpusQuerySet.as_manager()

    class Meta:
        ordering = ["-created"]
        verbose_name_plural = "corpora"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return quote(f"{get_script_prefix()}c/{self.slug}/")  # `reverse` would have a command import every view.

    @property
    def report_url(self) -> str:
        return f"{self.get_absolute_url()}-/report/"

    @property
    def noun(self) -> str:
        return "passage" if self.passage_words else "document"

    @transaction.atomic
    def hand_over(self, heir: Any) -> None:
        """The last owner stays on as a collaborator."""
        self.collaborators.add(*filter(None, [self.owner]))
        self.collaborators.remove(heir)
        self.owner = heir
        self.save(update_fields=["owner"])

    @property
    def prepared(self) -> modeling.Corpus:
        """The counts from which the next fit will be made. Earlier fits keep their own."""
        return self.load(modeling.Corpus, "corpus")


post_delete.connect(discard_own_folder, Corpus)
