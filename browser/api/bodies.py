"""What scripts send: how it is read, and how it is described."""

import json
from dataclasses import fields
from typing import Any

from django import forms
from django.http import QueryDict

from browser.api import Schema
from browser.api.schemas import PLAIN
from modeling import ModelingError, families
from modeling.options import Option
from modeling.readers import Choices

COLUMN = 'The column that holds the {}, or "" for none. Left out, it is guessed.'
FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}


class DocumentsForm(forms.Form):
    """The options of `ingest --add`. `Choices` checks their values."""

    text = forms.CharField(required=False, help_text="The column of text. Repeat it to join several.")
    title = forms.CharField(required=False, help_text=COLUMN.format("title"))
    date = forms.CharField(required=False, help_text=COLUMN.format("date"))
    authors = forms.CharField(required=False, help_text=COLUMN.format("authors"))
    id = forms.CharField(required=False, help_text=COLUMN.format("id"))
    header = forms.TypedChoiceField(
        required=False,
        choices=[("true", "true"), ("false", "false")],
        coerce=lambda given: given == "true",
        empty_value=None,
        help_text="Whether a table's first row names its columns: true or false.",
    )
    date_order = forms.CharField(required=False, help_text="dmy or mdy.")
    years_from = forms.IntegerField(required=False, help_text="Two-digit years fall in the century that starts here.")
    decimal = forms.CharField(required=False, help_text="The decimal mark: point or comma.")
    after_year = forms.CharField(required=False, help_text="Whether 2010/11 ends in a month or a year: month or year.")

    def choices(self) -> Choices:
        assert isinstance(self.data, QueryDict)
        _refuse_unknown(self.data, self.fields)
        if not self.is_valid():
            raise ModelingError(" ".join(f"{name}: {errors[0]}" for name, errors in self.errors.items()))
        given = {each.name: self.cleaned_data[each.name] for each in fields(Choices) if each.name in self.data}
        given["text"] = tuple(self.data.getlist("text")) or None
        return Choices(**given)

    @classmethod
    def body(cls) -> dict[str, Schema]:
        properties: Schema = {
            name: {
                "type": "integer" if isinstance(each, forms.IntegerField) else "string",
                "description": each.help_text,
            }
            for name, each in cls.base_fields.items()
        }
        properties |= {"files": FILES, "text": {**properties["text"], "type": "array", "items": {"type": "string"}}}
        required = ["files", *(name for name, each in cls.base_fields.items() if each.required)]
        return {"multipart/form-data": {"type": "object", "properties": properties, "required": required}}


class CorpusForm(DocumentsForm):
    name = forms.CharField(help_text="The corpus's title, from which its address is made.")
    language = forms.CharField(required=False, help_text="A code such as de. Left out, it is detected.")
    passage_words = forms.IntegerField(
        required=False, min_value=0, max_value=100_000, help_text="Split long texts into passages of this size."
    )


def table_body() -> dict[str, Schema]:
    return {"multipart/form-data": {"type": "object", "properties": {"files": FILES}, "required": ["files"]}}


def fit_request(body: bytes) -> tuple[str, str, dict[str, Any]]:
    """The name, model and options. The family checks the options."""
    try:
        given = json.loads(body or "{}", parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        raise ModelingError(f"The request is not JSON: {error}.") from error
    defaults = {"name": "", "model": families.DEFAULT, "options": {}}
    if not isinstance(given, dict):
        raise ModelingError('Send a JSON object, such as {"options": {"topics": 20}}.')
    _refuse_unknown(given, defaults)
    name, model, options = (given.get(key, default) for key, default in defaults.items())
    if not (isinstance(name, str) and isinstance(model, str) and isinstance(options, dict)):
        raise ModelingError("“name” and “model” must be text, and “options” an object.")
    if not name.isprintable():
        raise ModelingError("A fit's name cannot hold control characters.")
    _refuse_unknown(options, [each.name for each in families.get(model).options.declared()])
    return name, model, options


def fit_body() -> dict[str, Schema]:
    variants = [
        {
            "title": family.title,
            "description": family.use,
            "type": "object",
            "required": [] if key == families.DEFAULT else ["model"],
            "properties": {
                "name": {"type": "string", "description": "Left out, the fit is named for its size."},
                "model": {"const": key},
                "options": {
                    "type": "object",
                    "properties": {each.name: _option(each) for each in family.options.declared()},
                    "additionalProperties": False,
                },
            },
            "additionalProperties": False,
        }
        for key, family in families.discover().items()
    ]
    return {"application/json": {"oneOf": variants}}


def _option(option: Option) -> Schema:
    kind = {"type": "array", "items": {"type": "string"}} if option.kind is tuple else {"type": PLAIN[option.kind]}
    bounds = {"minimum": option.minimum, "maximum": option.maximum, "enum": list(option.choices) or None}
    return {**kind, "description": option.help, **{name: each for name, each in bounds.items() if each is not None}}


def _refuse_unknown(given: Any, known: Any) -> None:
    if unknown := set(given) - set(known):
        raise ModelingError(f"There is no setting called {min(unknown)[:80]!r}. The settings are: {', '.join(known)}.")


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")
