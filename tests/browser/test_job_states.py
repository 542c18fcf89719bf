"""The job's row is the truth, whatever messages and attempts do."""

import shutil
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from browser.jobs import corpora, foreground, queue
from browser.jobs.attempt import Attempt, SupersededError
from browser.jobs.tasks import fit as fit_task
from browser.models import Corpus, Document, Job
from browser.models.job import worker_sign
from modeling import ModelingError
from modeling.progress import silent
from tests.browser import shelves


@pytest.fixture
def job(corpus):
    return queue.submit(fit_task.job(corpus, "four", "lda", {"topics": 4}))


def state(job):
    job.refresh_from_db()
    return job.state


def fall_silent():
    Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=5))


def test_a_repeated_message_does_nothing(job):
    assert queue.claim(job.pk, 1)
    assert not queue.claim(job.pk, 1)


def test_only_the_current_attempt_can_publish(job, corpus):
    lost = Attempt(queue.claim(job.pk, 1))
    fall_silent()
    queue.sweep()
    current = Attempt(queue.claim(job.pk, 2))
    lost.run()
    assert (state(job), corpus.fits.count(), lost.folder.exists()) == ("running", 0, False)
    current.run()
    assert (state(job), corpus.fits.get().path) == ("done", current.folder)


def test_a_job_that_keeps_losing_its_worker_fails_and_can_be_retried(job):
    for attempt in (1, 2, 3):
        assert queue.claim(job.pk, attempt)
        queue.sweep()
        assert state(job) == "running"
        fall_silent()
        queue.sweep()
    assert (state(job), "was killed" in job.error) == ("failed", True)
    queue.retry(job)
    Attempt(queue.claim(job.pk, 4)).run()
    assert (state(job), job.error) == ("done", "")


def test_a_cancelled_import_leaves_nothing(db):
    job = Job.objects.create(task="sample", corpus_slug="letters")
    attempt = Attempt(queue.claim(job.pk, 1))

    def cancelled_midway():
        yield from shelves.documents(1500)
        assert Document.objects.exists()
        queue.cancel(job)
        yield from shelves.documents(1500)

    with pytest.raises(SupersededError):
        corpora.build(attempt, corpora.begin(attempt, "letters"), cancelled_midway(), silent)
    assert (state(job), Corpus.objects.count(), Document.objects.count()) == ("cancelled", 0, 0)


def test_two_jobs_never_change_one_corpus_at_once(db):
    first, second = (Job.objects.create(task="sample", corpus_slug="letters") for _ in range(2))
    assert queue.claim(first.pk, 1)
    assert not queue.claim(second.pk, 1)
    queue.cancel(first)
    assert queue.claim(second.pk, 1)


def test_a_failed_fit_says_why_and_leaves_nothing(corpus, editor):
    job = fit_task.job(corpus, "four", "lda", {"topics": 4})
    taken = shelves.add_fit(corpus, "Four", topics=3)
    before = set(corpus.path.parent.iterdir())
    with pytest.raises(ModelingError, match="already has a fit called four"):
        foreground.run(job)
    assert (corpus.fits.get(), set(corpus.path.parent.iterdir())) == (taken, before)
    page = editor.get(job.get_absolute_url()).text
    assert "already has a fit called four" in page
    assert "Try again" in page


def test_the_form_refuses_before_queueing_and_names_fits_apart(corpus, editor):
    jobs = Job.objects.filter(task="fit")
    assert "greater than or equal to 2" in editor.post("/c/letters/-/fit/", {"model": "lda", "topics": 1}).text
    assert not jobs.exists()
    for _ in range(2):
        editor.post("/c/letters/-/fit/", {"model": "lda", "topics": 4})
    assert {job.arguments["name"] for job in jobs} == {"4 topics", "4 topics (2)"}


def test_time_remaining_follows_the_pace_so_far():
    began = timezone.now()
    assert (
        Job(state="running", fraction=0.25, started=began, progressed=began + timedelta(seconds=10)).seconds_left == 30
    )


@pytest.mark.parametrize(("resumed", "seconds"), [(True, 40), (False, 40 / 6)])
def test_what_a_checkpoint_gave_does_not_count_towards_the_pace(job, monkeypatch, resumed, seconds):
    monkeypatch.setattr("browser.jobs.attempt.REPORT_SECONDS", -1)
    if resumed:
        job.checkpoints.mkdir(parents=True)
        (job.checkpoints / "checkpoint-1.npz").touch()
    attempt = Attempt(queue.claim(job.pk, 1))
    for hundredths in (0, *range(50, 61)):
        attempt.progress(hundredths / 100, "Sampling")
    job.refresh_from_db()
    job.started = job.progressed - timedelta(seconds=10)
    assert job.seconds_left == pytest.approx(seconds)
    queue.release(job)
    job.refresh_from_db()
    assert job.fraction == job.skipped == 0
    shutil.rmtree(job.checkpoints, ignore_errors=True)


def test_a_job_without_a_folder_has_no_path():
    with pytest.raises(ValueError, match="whole store"):
        Job().path  # noqa: B018


def test_deleting_a_finished_job_leaves_its_result(job, corpus):
    attempt = Attempt(queue.claim(job.pk, 1))
    attempt.run()
    Job.objects.all().delete()
    attempt.clear_up()
    assert corpus.fits.get().path.exists()


def test_a_killed_command_frees_its_name_and_says_so_on_the_home_page(db, editor, stranger):
    job = Job.objects.create(task="sample", title="Importing letters", corpus_slug="letters", losses=2)
    corpora.begin(Attempt(queue.claim(job.pk, 1)), "letters")
    fall_silent()
    with pytest.raises(CommandError, match="no corpus"):
        call_command("unpublish", "letters/four")
    assert (state(job), Corpus.objects.count()) == ("failed", 0)
    assert "was killed" in editor.get("/").text
    assert "letters" not in stranger.get("/").text


def test_a_waiting_job_says_when_no_worker_is_running(job, editor):
    fall_silent()
    assert "none is running" in editor.get(job.get_absolute_url()).text
    worker_sign().touch()
    assert "Waiting for its turn" in editor.get(job.get_absolute_url()).text
    worker_sign().unlink()
