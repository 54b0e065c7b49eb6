"""Writes the tables of docs/settings.md from the settings themselves: `python -m tests.settings_page`."""

from collections import defaultdict

import click

from reviewlens.cli import COMMANDS, main
from tests.data import ROOT

PAGE, MARK = ROOT / "docs" / "settings.md", "<!-- tests/settings_page.py writes the rest. -->\n"
HEADINGS = {"method": "Explaining", "bootstrap_servers": "Connecting", "state_dir": "The worker"}


def row(option):
    default = option.default
    shown = f"`{default}`" if isinstance(default, str | int | float) and default is not False else ""
    choices = (
        f" One of {', '.join(f'`{c}`' for c in option.type.choices)}."
        if hasattr(option.type, "choices")
        else ""
    )
    return f"| `{max(option.opts, key=len)}` | {shown} | {option.help}{choices} |"


def page():
    """Flags are grouped by the commands that take them."""
    takers = defaultdict(list)
    for name in COMMANDS:
        for option in main.get_command(None, name).params:
            if isinstance(option, click.Option) and option.name != "config":
                takers[option.name, row(option)].append(name)
    groups = defaultdict(dict)
    for (option, line), commands in takers.items():
        groups[", ".join(f"`{name}`" for name in commands)][option] = line
    sections = []
    for commands, lines in groups.items():
        heading = next(
            (f"{HEADINGS[name]}\n\nFor {commands}." for name in lines if name in HEADINGS), f"For {commands}"
        )
        sections += [f"\n## {heading}\n", "| flag | default | meaning |", "|---|---|---|", *lines.values()]
    return PAGE.read_text().partition(MARK)[0] + MARK + "\n".join(sections) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
