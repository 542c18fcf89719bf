import re
from dataclasses import fields
from pathlib import Path

from django.core.management import get_commands

from modeling import families
from modeling.options import Options
from modeling.readers.limits import Limits

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]


def test_every_setting_is_documented():
    sources = [path.read_text() for package in ("browser", "modeling") for path in (ROOT / package).rglob("*.py")]
    settings = {name for source in sources for name in re.findall(r'"(TOPICARIUM_[A-Z_]*[A-Z])"', source)}
    settings |= {Limits.setting(limit.name) for limit in fields(Limits)}
    documented = set(re.findall(r"TOPICARIUM_[A-Z_]+", "".join(page.read_text() for page in PAGES)))
    assert len(settings) > 10
    assert settings <= documented


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text())]
    assert links
    for page, link in links:
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), (page.name, link)
        assert not anchor or anchor in anchors(target), (page.name, link)


def test_every_page_is_in_a_table_of_contents():
    lists = [ROOT / name for name in ("README.md", "docs/models.md", "docs/benchmarks/README.md")]
    listed = {each.parent / file for each in lists for file in re.findall(r"\]\(([^)#]+\.md)", each.read_text())}
    assert set((ROOT / "docs").rglob("*.md")) <= listed


def options_table():
    """As docs/commands.md has it, from what the families declare."""
    shared, rows = {each.name for each in Options.declared()}, ["| Model | Its own options |", "|---|---|"]
    for key, family in families.discover().items():
        own = [each for each in family.options.declared() if each.name not in shared]
        flags = ", ".join(f"`{each.flag}`" + (f" ({', '.join(each.choices)})" if each.choices else "") for each in own)
        rows.append(f"| `{key}` | {flags or 'None'}{'' if family.sized else '. It takes no `--topics`.'} |")
    return "\n".join(rows)


def test_the_manual_lists_every_model_option_and_command():
    listing, chooser = ((ROOT / "docs" / name).read_text() for name in ("commands.md", "models.md"))
    assert options_table() in listing, options_table()
    assert not [key for key in families.discover() if f"`{key}`" not in chooser]
    commands = {name.replace("_", "-") for name, app in get_commands().items() if app == "browser"} - {"run-job"}
    assert not [name for name in commands if f"`{name} " not in listing]
