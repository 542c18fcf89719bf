from dataclasses import dataclass
from datetime import UTC, datetime

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from browser import access
from browser.exports.catalogue import FORMATS, Format
from browser.jobs import queue
from browser.jobs.tasks import export
from browser.models import Fit, Job
from browser.views.pages import visit


@dataclass(frozen=True)
class Offer:
    key: str
    format: Format
    obstacle: str
    job: Job | None  # The latest.
    size: int  # Of the file that is ready, or 0.
    made: datetime | None


@never_cache
def exports(request: HttpRequest, corpus: str, fit: str) -> HttpResponse:
    row = access.editable_fit(request, corpus, fit)
    offers = {key: _offer(row, key) for key in FORMATS}
    if request.method != "POST":
        return render(request, "manage/export.html", {"site": visit(request, corpus, fit), "offers": offers.values()})
    if not (offer := offers.get(request.POST.get("key", ""))):
        raise Http404
    if not offer.obstacle and not (offer.job and offer.job.active):
        job = export.job(row, offer.key)
        job.owner_id = request.user.pk
        queue.submit(job)
    return redirect(request.path)


@never_cache
def download(request: HttpRequest, corpus: str, fit: str, key: str) -> FileResponse:
    row = access.editable_fit(request, corpus, fit)
    if key not in FORMATS or not (file := export.kept_at(row, key)).exists():
        raise Http404
    response = FileResponse(file.open("rb"), as_attachment=True, filename=f"{row.corpus.slug}-{row.slug}-{file.name}")
    response["Content-Encoding"] = "identity"  # Compressing it on the way would hide its size, and take minutes.
    return response


def _offer(fit: Fit, key: str) -> Offer:
    job = Job.objects.filter(task="export", arguments__fit=fit.pk, arguments__key=key).first()
    about = file.stat() if (file := export.kept_at(fit, key)).exists() else None
    made = datetime.fromtimestamp(about.st_mtime, UTC) if about else None
    return Offer(key, FORMATS[key], FORMATS[key].obstacle(fit), job, about.st_size if about else 0, made)


urlpatterns = [
    path("c/<str:corpus>/<str:fit>/-/export/", exports, name="export"),
    path("c/<str:corpus>/<str:fit>/-/export/<slug:key>/", download, name="download"),
]
