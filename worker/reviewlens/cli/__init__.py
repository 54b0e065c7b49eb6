"""The `reviewlens` command. Each subcommand is the `command` of one module, imported when it is called."""

from importlib import import_module
from typing import Any

import click

from reviewlens.errors import ReviewlensError

COMMANDS = (
    "demo",
    "explain",
    "worker",
    "send",
    "backfill",
    "dead-letters",
    "broker",
    "prepare",
    "report",
    "train",
    "calibrate",
    "evaluate",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ReviewlensError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="reviewlens")
def main() -> None:
    """Show why each review is positive or negative."""
