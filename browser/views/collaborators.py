"""Who works on a corpus."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from browser import access
from browser.forms.people import EditorForm, editors


@never_cache
def collaborators(request: HttpRequest, corpus: str) -> HttpResponse:
    row = access.editable_corpus(request, corpus)
    if "leave" in request.POST:
        row.collaborators.remove(request.user.pk)  # type: ignore[arg-type]
        messages.success(request, f"You no longer collaborate on {row}.")
        return redirect("home")
    if request.method == "POST":
        return _change(request, corpus)
    members = row.collaborators.order_by("username")
    others = editors().exclude(corpus=row).exclude(shared_corpora=row)
    form = EditorForm("Add a collaborator", others, None) if others else None
    context = {"corpus": row, "members": members, "form": form, "owns": access.owns(request, row)}
    return render(request, "people/collaborators.html", context)


def _change(request: HttpRequest, corpus: str) -> HttpResponse:
    row, action = access.owned_corpus(request, corpus), request.POST.get("do")
    among = row.collaborators.all() if action == "remove" else editors().exclude(corpus=row)
    if not (form := EditorForm("", among, request.POST)).is_valid():
        messages.error(request, "Nothing was changed: that person is not among the choices.")
        return redirect(request.path)
    editor = form.cleaned_data["editor"]
    if action == "remove":
        row.collaborators.remove(editor)
        messages.success(request, f"{editor} no longer collaborates on this corpus.")
    elif action == "hand-over":
        row.hand_over(editor)
        messages.success(request, f"{editor} now owns this corpus.")
    else:
        row.collaborators.add(editor)
        messages.success(request, f"{editor} can now work on this corpus.")
    return redirect(request.path)


urlpatterns = [path("c/<str:corpus>/-/people/", collaborators, name="collaborators")]
