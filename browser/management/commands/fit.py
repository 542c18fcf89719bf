from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from browser.formats import percent
from browser.jobs.tasks import fit
from browser.management.base import ProductCommand, find_corpus
from browser.models import Corpus
from browser.models.stored import slug_of
from modeling import families
from modeling.options import Option

TAKES: dict[type, dict[str, Any]] = {bool: {"action": BooleanOptionalAction}, tuple: {"nargs": "+", "action": "extend"}}


class Command(ProductCommand):
    help = "Fit a topic model to a corpus."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument("--name", default="", help="The fit's name, which is part of its address.")
        add_model_options(parser)

    def handle(self, *, corpus: str, name: str, model: str, **given: Any) -> None:
        fit_and_print(self, find_corpus(corpus), name, model, given_options(given))


def fit_and_print(command: ProductCommand, corpus: Corpus, name: str, model: str, options: dict[str, Any]) -> None:
    job, say = fit.job(corpus, name, model, options), command.stdout.write
    for remark in families.remarks(corpus.prepared, model, **options):
        say(remark)
    made = corpus.fits.get(slug=slug_of(command.run_job(job).arguments["name"]))
    names = made.result.names
    for topic in made.topics.all():
        label = f"{topic.label}: " if names is not None and names[topic.number - 1] else ""
        say(f"{topic.number:4} {percent(topic.share):>6}  {label}{', '.join(topic.words[:8])}")
    for score in made.result.validation:
        baselines = "; ".join(f"{baseline}: {value:.3g}" for baseline, value in score.baselines.items())
        say(f"{score.measure}, held out: {score.value:.3g} ({baselines}).")
    say(f"Fitted {made}, at {made.get_absolute_url()}. It is private until you publish it.")


def add_model_options(parser: ArgumentParser, but: str = "") -> None:
    parser.add_argument("--model", default=families.DEFAULT, help=f"One of: {', '.join(families.discover())}.")
    for option in (each for each in _declared().values() if each.name != but):
        users = [key for key, family in families.discover().items() if hasattr(family.options, option.name)]
        help = option.help + (f" For {', '.join(users)}." if len(users) < len(families.discover()) else "")
        takes = TAKES.get(option.kind, {"type": option.kind})
        parser.add_argument(option.flag, help=help.replace("%", "%%"), **takes)


def given_options(given: dict[str, Any]) -> dict[str, Any]:
    return {option: given[option] for option in _declared() if given.get(option) is not None}


def _declared() -> dict[str, Option]:
    """Where families share a flag, the first one's help stands."""
    declared: dict[str, Option] = {}
    for family in families.discover().values():
        for option in family.options.declared():
            declared.setdefault(option.name, option)
    return declared
