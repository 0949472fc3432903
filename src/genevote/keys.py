"""Typed keys: their check, their messages and their help."""

import os
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from genevote.errors import InputError, unknown

Keys = TypeVar("Keys", bound=BaseModel)


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def unquoted(text: str) -> str:
    """Hydra's quotes around a value are allowed, and never needed."""
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return text[1:-1] if is_quoted else text


def _as_text(value: Any) -> Any:
    if isinstance(value, str):
        return None if value in ("", "null") else unquoted(value)
    return str(value) if isinstance(value, int | float | os.PathLike) else value


def as_names(value: Any) -> Any:
    if isinstance(value, str):
        text = unquoted(value.strip())
        if text in ("", "null"):
            return None
        try:  # BaseLoader keeps 007 and NA as they were typed
            value = yaml.load(text if text.startswith("[") else f"[{text}]", yaml.BaseLoader)
        except yaml.YAMLError as error:
            raise ValueError(
                "write a list as [a,b], with quotes around a name with signs"
            ) from error
    return [str(name) for name in value] if isinstance(value, list | tuple) else value


# Users' text: taken as typed, and never shown to Hydra, whose grammar would read signs in it.
Text = Annotated[str | None, BeforeValidator(_as_text)]
Names = Annotated[list[str] | None, BeforeValidator(as_names)]


def checked(schema: type[Keys], values: Mapping[str, Any], prefix: str = "") -> Keys:
    try:
        return schema.model_validate(values)
    except ValidationError as errors:
        error = errors.errors()[0]
        key = prefix + ".".join(str(part) for part in error["loc"])
        if error["type"] == "extra_forbidden":
            raise unknown(
                "key", key, [prefix + name for name, _, _ in _leaves(schema, {})]
            ) from None
        if error["type"] == "model_type":
            raise InputError(
                f"{key} is a group of keys. Set one, as in {key}.NAME=VALUE."
            ) from None
        if error["type"] == "missing":
            raise InputError(f"{key}= is needed. --help lists the keys.") from None
        reason = error["msg"].removeprefix("Value error, ").replace("Input should", "it must")
        given = "" if isinstance(error["input"], dict) else f"={error['input']}"
        subject = f"{key.rstrip('.')}{given}" or "This"
        raise InputError(f"{subject} is not allowed: {reason}.") from None


def key_help(schema: type[BaseModel], defaults: Mapping[str, Any] | None = None) -> str:
    rows = [
        (f"{key}={_spelled(value)}", text) for key, value, text in _leaves(schema, defaults or {})
    ]
    return "\n".join(
        f"  {setting:<30} {text}" if len(setting) <= 30 else f"  {setting}\n  {'':<30} {text}"
        for setting, text in rows
    )


def _leaves(
    schema: type[BaseModel], defaults: Mapping[str, Any], prefix: str = ""
) -> Iterator[tuple[str, Any, str]]:
    for name, field in schema.model_fields.items():
        kind = field.annotation
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            yield from _leaves(kind, defaults.get(name, {}), f"{prefix}{name}.")
        elif field.description:
            default = None if field.is_required() else field.default
            yield prefix + name, defaults.get(name, default), field.description


def _spelled(value: Any) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(str, value))}]"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def dotted(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested keys as a user types them."""
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
