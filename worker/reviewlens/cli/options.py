"""Turns a settings dataclass into flags, REVIEWLENS_* variables and config file keys, in that precedence."""

import os
import tomllib
from collections.abc import Callable
from dataclasses import Field, fields
from functools import wraps
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import click

from reviewlens.errors import SettingsError

Callback = Callable[..., None]


def options(**groups: type) -> Callable[[Callback], Callback]:
    """`@options(explain=ExplainSettings)` adds each field's flag and passes the built dataclass as `explain`.

    A field that two groups share, by name, is one flag.
    """
    declared = {
        f.name: (f, get_type_hints(group)[f.name]) for group in groups.values() for f in fields(group)
    }

    def decorate(callback: Callback) -> Callback:
        @wraps(callback)
        def with_settings(**given: Any) -> None:
            values = {
                name: _secret(name) if field.metadata["secret"] else given.pop(name)
                for name, (field, _) in declared.items()
            }
            built = {
                key: group(**{f.name: values[f.name] for f in fields(group)}) for key, group in groups.items()
            }
            callback(**given, **built)

        command: Callback = with_settings
        for field, hint in reversed(declared.values()):
            if not field.metadata["secret"]:
                command = _option(field, hint)(command)
        return _config_option(command)

    return decorate


def variable(name: str) -> str:
    """The environment variable of a setting."""
    return f"REVIEWLENS_{name.upper()}"


def _secret(name: str) -> str | None:
    return os.environ.get(variable(name)) or None


def _option(field: Field[Any], hint: Any) -> Callable[[Callback], Callback]:
    if get_origin(hint) in (Union, UnionType):
        (hint,) = set(get_args(hint)) - {NoneType}
    if multiple := get_origin(hint) is tuple:
        hint = get_args(hint)[0]
    flag = field.name.replace("_", "-")
    return click.option(
        f"--{flag}/--no-{flag}" if hint is bool else f"--{flag}",
        field.name,
        type=_click_type(hint),
        default=field.default,
        multiple=multiple,
        envvar=variable(field.name),
        show_default=True,
        help=field.metadata["help"],
    )


def _click_type(hint: Any) -> Any:
    if get_origin(hint) is Literal:
        return click.Choice(get_args(hint), case_sensitive=False)
    return click.Path(path_type=Path) if hint is Path else hint


def _read_config(ctx: click.Context, _: click.Parameter, path: Path | None) -> None:
    if path is None:
        return
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise SettingsError(f"{path} is not TOML: {error}.") from error
    config = {key.replace("-", "_"): value for key, value in table.items()}
    repeatable = {option.name for option in ctx.command.params if option.multiple}
    if unknown := _unknown(ctx, set(config)):
        raise SettingsError(f"{path} has keys that are not settings: {', '.join(sorted(unknown))}.")
    ctx.default_map = {
        name: [value] if name in repeatable and not isinstance(value, list) else value
        for name, value in config.items()
    }


def _unknown(ctx: click.Context, names: set[str]) -> set[str]:
    """The names that no command knows: one file may serve them all."""
    names = names - {option.name for option in ctx.command.params}
    root = ctx.find_root().command
    if isinstance(root, click.Group):
        for other in root.list_commands(ctx):
            if names and (command := root.get_command(ctx, other)):
                names -= {option.name for option in command.params}
    return names


_config_option = click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    envvar=variable("config"),
    is_eager=True,
    expose_value=False,
    callback=_read_config,
    help="TOML file of settings. Flags and REVIEWLENS_* variables override it.",
)
