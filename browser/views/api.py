"""What a script cannot do by reading pages' JSON: upload and fit. Each queues the job that the forms would."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import path, reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from browser import access
from browser.api import bodies, described
from browser.api.document import document
from browser.forms.people import Role, role_of
from browser.jobs import queue
from browser.jobs.tasks import attach, fit, ingest
from browser.middleware import bearer, unauthorised
from browser.models import Corpus, Job
from browser.responses import as_json, origin_of, refusal
from browser.uploads import Receiver, Upload
from modeling import ModelingError
from modeling.readers.side import ROLES, SideReading


@dataclass(frozen=True)
class Queued:
    job_url: str
    corpus: str  # Its name in addresses.


@dataclass(frozen=True)
class QueuedTable(Queued):
    summary: str
    columns: list[str]  # How each was understood.
    remarks: list[str]  # What will be left out.


@dataclass(frozen=True)
class Account:
    username: str
    role: Role


def queues(make: Callable[..., Queued]) -> access.View:
    """It takes a token and never a cookie, so no other site can forge the request."""

    @wraps(make)
    def view(request: HttpRequest, **parts: str) -> HttpResponse:
        if not bearer(request):
            return unauthorised("Send an API token, as the header “Authorization: Bearer TOKEN”.")
        try:
            queued = make(request, **parts)
        except (ModelingError, MultiPartParserError) as error:
            return refusal(str(error), 400)
        except TooManyFilesSent:
            return refusal(f"Send at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files, or a zip.", 400)
        except (RequestDataTooBig, TooManyFieldsSent):
            return refusal("The settings that were sent are too long.", 400)
        response = as_json(queued, 202)
        response["Location"] = queued.job_url
        return response

    return csrf_exempt(require_POST(view))


@described("Upload a new corpus", Queued, methods=("post",), body=bodies.CorpusForm.body, starts_job=True)
@queues
def add_corpus(request: HttpRequest) -> Queued:
    return _ingest(request, None)


@described("Add documents to a corpus", Queued, methods=("post",), body=bodies.DocumentsForm.body, starts_job=True)
@queues
def add_documents(request: HttpRequest, corpus: str) -> Queued:
    return _ingest(request, access.editable_corpus(request, corpus))


@described("Attach links, libraries or votes", QueuedTable, methods=("post",), body=bodies.table_body, starts_job=True)
@queues
def add_table(request: HttpRequest, corpus: str, kind: str) -> QueuedTable:
    row = access.editable_corpus(request, corpus)
    if kind not in ROLES:
        raise ModelingError(f"There is no kind of table called {kind[:80]!r}. The kinds are: {', '.join(ROLES)}.")
    with _received(request) as upload:
        if request.POST:
            raise ModelingError("A table takes no settings, only files.")
        reading = SideReading(kind, upload.files, attach.ids_of(row))
        queued = _submit(request, attach.job(row, kind, upload))
    return QueuedTable(queued.job_url, queued.corpus, reading.table.summary, reading.columns, reading.remarks)


@described("Fit a model", Queued, methods=("post",), body=bodies.fit_body, starts_job=True)
@queues
def add_fit(request: HttpRequest, corpus: str) -> Queued:
    row = access.editable_corpus(request, corpus)
    return _submit(request, fit.job(row, *bodies.fit_request(request.body)))


@described("The editor whose token or cookie this is", Account)
@require_safe
def account(request: HttpRequest) -> HttpResponse:
    """A proxy asks this before it takes in a large upload."""
    if not (isinstance(request.user, User) and access.is_editor(request)):
        return unauthorised("Send an editor's API token, or sign in.")
    return as_json(Account(request.user.username, role_of(request.user)))


@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    return as_json({**document(), "servers": [{"url": origin_of(request) + reverse("home").rstrip("/")}]})


def _ingest(request: HttpRequest, corpus: Corpus | None) -> Queued:
    with _received(request) as upload:
        form = (bodies.DocumentsForm if corpus else bodies.CorpusForm)(request.POST)
        choices, given = form.choices(), form.cleaned_data
        reading = ingest.look(upload, choices, corpus)
        for question in reading.questions:
            answers = (f"{question.choice}={value} ({meaning})" for value, meaning in question.answers.items())
            raise ModelingError(f"{question.text} Answer with {' or '.join(answers)}.")
        new = {} if corpus else {"language": given["language"], "passage_words": given["passage_words"] or 0}
        return _submit(request, ingest.job(upload, reading, corpus or given["name"], **new))


@contextmanager
def _received(request: HttpRequest) -> Iterator[Upload]:
    """The request's files, which are discarded if it is refused."""
    upload = Upload.new(request.user.pk)
    request.upload_handlers = [receiver := Receiver(upload)]
    try:
        request.POST  # noqa: B018 (reading it receives the files)
        if not receiver.files:
            raise ModelingError("No file arrived. Send at least one, as multipart/form-data.")
        upload.stage(receiver.files)
        yield upload
    except BaseException:
        upload.discard()
        raise


def _submit(request: HttpRequest, job: Job) -> Queued:
    job.owner_id = request.user.pk
    return Queued(f"{queue.submit(job).get_absolute_url()}?format=json", job.corpus_slug)


urlpatterns = [
    path("api/openapi.json", openapi, name="openapi"),
    path("api/account/", account),
    path("api/corpora/", add_corpus),
    path("api/corpora/<str:corpus>/documents/", add_documents),
    path("api/corpora/<str:corpus>/tables/<slug:kind>/", add_table),
    path("api/corpora/<str:corpus>/fits/", add_fit),
]
