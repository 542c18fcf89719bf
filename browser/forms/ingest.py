"""The preview of an upload: its guesses as a form, and the documents that they would give."""

import re
from dataclasses import replace
from itertools import count
from typing import Any

from django import forms
from django.http import QueryDict

from browser import names
from browser.jobs.tasks import ingest
from browser.models import Corpus, Job
from browser.uploads import Upload
from modeling import ModelingError
from modeling.document import Document
from modeling.readers import Choices, Reading
from modeling.readers.reading import PASSAGE_WORDS
from modeling.text import languages

ROLES = {"title": "Title", "date": "Date", "authors": "Authors", "id": "Your own id"}
ANSWERS = ("date_order", "years_from", "decimal", "after_year")
SHOWN_DOCUMENTS = 5


class IngestForm(forms.Form):
    text = forms.MultipleChoiceField(
        label="Which column holds the text?",
        help_text="Tick several to join them, as for the open questions of a survey.",
        error_messages={"required": "Tick at least one column."},
    )
    name = forms.CharField(max_length=names.TITLE_LENGTH, help_text="The corpus's title, and part of its address.")
    split = forms.BooleanField(label="Split long texts into passages", required=False)
    passage_words = forms.IntegerField(label="Words in a passage", min_value=10, max_value=100_000, required=False)
    language = forms.ChoiceField(required=False, help_text="It decides which very common words are left out.")
    topics = forms.IntegerField(
        label="Number of topics",
        min_value=2,
        max_value=2000,
        required=False,
        help_text="Fewer give broad themes; more give finer ones. You can fit again later. Empty it to import only.",
    )

    def __init__(self, upload: Upload, corpus: Corpus | None, posted: QueryDict | None, query: QueryDict) -> None:
        """Only pressing the last button binds the form. Any other post just brings the preview up to date."""
        super().__init__(posted if posted and "update" not in posted else None)
        self.upload, self.corpus = upload, corpus
        self.reading = reading = self._look(posted, query)
        columns = [(name, name) for name in reading.columns]
        self.fields["text"].choices = columns  # type: ignore[attr-defined]
        for role, label in ROLES.items():
            self.fields[role] = forms.ChoiceField(label=label, choices=[("", "None"), *columns], required=False)
        for doubt in reading.doubts:
            self.fields[doubt.choice] = forms.ChoiceField(
                label=doubt.text,
                choices=[(value, meaning[0].upper() + meaning[1:]) for value, meaning in doubt.answers.items()],
                widget=forms.RadioSelect,
                error_messages={"required": "Choose one: the file itself cannot say."},
            )
        named = sorted(languages.NAMES.items(), key=lambda pair: pair[1])
        self.fields["language"].choices = [("", "Detect it"), *named]  # type: ignore[attr-defined]
        self.fields["split"].help_text = _passage_advice(reading)
        self.initial = self._suggestions() | (posted.dict() if posted else {}) | vars(reading.choices)
        self.initial["text"] = list(reading.choices.text or ())
        self.initial["split"] = "split" in posted if posted else bool(reading.suggested_passage_words)
        for name in ("name", "split", "passage_words", "language") if corpus else ():
            del self.fields[name]

    def _look(self, posted: QueryDict | None, query: QueryDict) -> Reading:
        choices = Choices(header={"yes": True, "no": False}.get(query.get("header", "")))
        if posted:
            given: dict[str, Any] = {name: posted[name] for name in (*ROLES, *ANSWERS) if name in posted}
            if "years_from" in given:
                given["years_from"] = int(given["years_from"]) if given["years_from"].isdecimal() else 0
            choices = replace(choices, text=tuple(posted.getlist("text")) or None, **given)
        reading = ingest.look(self.upload, choices, self.corpus, every_date="every-date" in query)
        # An answer that was given for another column must not overrule what this one proves.
        asked = {doubt.choice for doubt in reading.doubts}
        stale: dict[str, Any] = {name: None for name in ANSWERS if getattr(choices, name) and name not in asked}
        return ingest.look(self.upload, replace(choices, **stale), self.corpus) if stale else reading

    def _suggestions(self) -> dict[str, Any]:
        if self.corpus:
            return {}
        first = self.reading.tables[0].file.name.split("/")
        stem = first[0] if len(first) > 1 or not self.reading.files.texts else "Texts"
        stem = " ".join(re.sub(r"(\.\w{2,7})+$", "", stem).replace("_", " ").split())[:70].strip(" -.") or "Texts"
        titles = (stem[0].upper() + stem[1:] + (f" {number}" if number > 1 else "") for number in count(1))
        small = sum(table.size for table in self.reading.tables) < 300_000
        name = next(title for title in titles if not names.is_taken(title, self.upload.sender))
        return {"name": name, "passage_words": PASSAGE_WORDS, "topics": 10 if small else 20}

    @property
    def questions(self) -> list[forms.BoundField]:
        return [self[doubt.choice] for doubt in self.reading.doubts]

    def examples(self) -> list[Document]:
        """The first documents that have text. A date that awaits an answer is left out."""
        shown = []
        for row in self.reading.sample[:200]:
            try:
                shown.append(self.reading.make(row))
            except ModelingError:
                shown.append(self.reading.make(row._replace(cells=row.cells | {self.reading.choices.date or "": ""})))
        return sorted(shown, key=lambda document: not (document.text or document.counts))[:SHOWN_DOCUMENTS]

    def clean_name(self) -> str:
        try:
            names.free_slug(self.cleaned_data["name"], self.upload.sender)
        except ModelingError as error:
            raise forms.ValidationError(str(error)) from error
        return self.cleaned_data["name"]

    def job(self, revise_url: str) -> Job:
        given = self.cleaned_data
        return ingest.job(
            self.upload,
            self.reading,
            self.corpus or given["name"],
            language=given.get("language", ""),
            passage_words=(given["passage_words"] or PASSAGE_WORDS) if given.get("split") else 0,
            topics=given["topics"],
            revise_url=revise_url,
        )


def _passage_advice(reading: Reading) -> str:
    if reading.suggested_passage_words:
        return f"Recommended: a typical text here has {reading.typical_words:,} words, and so touches on most topics."
    return "For books, speeches and other long texts. Each passage remembers the text that it came from."
