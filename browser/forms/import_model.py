from typing import Any

from django import forms

from browser import names
from browser.jobs.tasks import import_model
from browser.models import Fit, Job
from browser.uploads import Upload
from modeling import ModelingError
from modeling.readers import Choices

ROLES = ("text", "title", "date", "authors", "id")


class ImportModelForm(forms.Form):
    corpus = forms.CharField(
        label="Name of the corpus",
        max_length=names.TITLE_LENGTH,
        help_text="A new name, or that of a corpus here which already holds the model's documents.",
        widget=forms.TextInput({"list": "corpora", "autofocus": True}),
    )
    fit = forms.CharField(label="Name of the model", max_length=Fit.TITLE_LENGTH, help_text="Part of its address.")
    date_order = forms.ChoiceField(
        label="In a date like 01/02/2020",
        choices=[("", "Tell from the other dates"), ("dmy", "The day comes first"), ("mdy", "The month comes first")],
        required=False,
    )
    years_from = forms.IntegerField(
        label="Two-digit years start from", help_text="With 1950, they run from 1950 to 2049.", required=False
    )
    after_year = forms.ChoiceField(
        label="A date like 2010/11",
        choices=[("", "Tell from the other dates"), ("month", "Is a month"), ("year", "Is an academic or fiscal year")],
        required=False,
    )
    decimal = forms.ChoiceField(
        label="The decimal mark",
        choices=[("", "Tell from the numbers"), ("point", "A point"), ("comma", "A comma")],
        required=False,
    )
    job: Job

    def __init__(self, upload: Upload, revise_url: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.upload, self.revise_url = upload, revise_url
        for role in ROLES:
            guessed = forms.TextInput({"placeholder": "Guessed if left empty"})
            self.fields[role] = forms.CharField(label=f"Column of the {role}", required=False, widget=guessed)
        self.order_fields(["corpus", "fit", *ROLES])

    def clean(self) -> None:
        if self.errors:
            return
        given = {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}
        corpus, fit, text = given.pop("corpus"), given.pop("fit"), given.pop("text", None)
        try:
            self.job = import_model.job(self.upload, corpus, fit, Choices(text and (text,), **given), self.revise_url)
        except ModelingError as error:
            raise forms.ValidationError(str(error)) from error
