from django.db import connection, models

from browser.models.corpus import Corpus
from browser.models.fields import OrderedJSONField
from modeling import document as plain


class Document(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="documents", db_index=False)
    number = models.PositiveIntegerField()  # Its row in the arrays, plus 1.
    identifier = models.TextField(blank=True)
    title = models.TextField(blank=True)
    date = models.CharField(max_length=10, blank=True)
    authors = models.JSONField(default=list, blank=True)
    metadata = OrderedJSONField(default=dict, blank=True)
    passage = models.PositiveIntegerField(default=0)
    length = models.PositiveIntegerField(default=0)  # See excerpts.measured.
    opening = models.TextField(blank=True)  # What lists show, so that they need not read a book-length text.
    counts = OrderedJSONField(null=True, blank=True)
    text = models.TextField(blank=True)  # Last, so that reading the other fields stops short of it.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "number"], name="one_document_per_number")]

    def __str__(self) -> str:
        return self.heading(self.title, self.number, self.passage)

    @classmethod
    def numbered(cls, corpus: int, numbers: list[int], *, text: bool) -> dict[int, "Document"]:
        """Without their counts, and perhaps their text. Nearly every page asks, so the query is not built each time."""
        if not numbers:
            return {}
        columns = f"id, corpus_id, number, identifier, title, date, passage, length, opening{', text' * text}"
        found = cls.objects.raw(f"SELECT authors, metadata, {columns} {cls._among(numbers)}", [corpus, *numbers])
        return {each.number: each for each in found}

    @classmethod
    def headings(cls, corpus: int, numbers: list[int]) -> list[str]:
        """In rising order. For thousands, building the query and the instances would take most of a page's time."""
        if not numbers:
            return []
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT title, number, passage {cls._among(numbers)} ORDER BY number", [corpus, *numbers])
            return [cls.heading(*each) for each in cursor.fetchall()]

    @classmethod
    def _among(cls, numbers: list[int]) -> str:
        return f"FROM {cls._meta.db_table} WHERE corpus_id = %s AND number IN ({', '.join(['%s'] * len(numbers))})"

    @staticmethod
    def heading(title: str, number: int, passage: int) -> str:
        title = title or f"Document {number - max(passage - 1, 0)}"
        return f"{title}, passage {passage}" if passage else title

    def as_plain(self) -> plain.Document:
        authors = tuple(self.authors)
        return plain.Document(
            self.text, self.title, self.identifier, self.date, authors, self.metadata, self.passage, self.counts
        )
