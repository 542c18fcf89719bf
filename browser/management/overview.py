"""What `topicarium` says when asked for help. Django's own list buries our commands among dozens of its own."""

import textwrap
from pathlib import Path

from django.core.management import find_commands, load_command_class

INTERNAL = {"run_job"}


def overview() -> str:
    lines = ["Topicarium's commands. Add --help to one for its options.", ""]
    for name in sorted(set(find_commands(str(Path(__file__).parent))) - INTERNAL):
        purpose = load_command_class("browser", name).help.partition(". ")[0].rstrip(".")
        lead = f"  {name.replace('_', '-'):14}"
        lines += textwrap.wrap(f"{purpose}.", 80, initial_indent=lead, subsequent_indent=" " * len(lead))
    return "\n".join(lines)
