"""Reading users' YAML and JSON into validated models, with one-line errors."""

import difflib
import json
import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, model_validator
from pydantic_core import ErrorDetails

from rlca import packed, plain_yaml
from rlca.errors import InputError

MAX_BYTES = 64 * 2**20
MAX_DEPTH = 32
MAX_VALUES = 1_000_000

_FROM_A_USER = "from a user"


class Document(BaseModel):
    """A part of a user's file. Unknown keys are refused, because a misspelt one would silently take its default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, content: Any, info: ValidationInfo) -> Any:
        """Match keys whatever their letter case and separators, and keep `true` from passing as the number 1."""
        if info.context != _FROM_A_USER or not isinstance(content, dict):
            return content
        names, numbers = _keys(cls)
        matched = {}
        for key, value in content.items():
            name = names.get(key) or names.get(bare(str(key)), key)
            if name in matched:
                raise ValueError(f"{name} is given twice")
            if isinstance(value, bool) and name in numbers:
                raise ValueError(f"{name} should be a number, not {str(value).lower()}")
            matched[name] = value
        return matched


Model = TypeVar("Model", bound=BaseModel)


def bare(key: str) -> str:
    """A key without its letter case and separators."""
    return re.sub(r"[-_ ]", "", key).lower()


@cache
def _keys(model: type[BaseModel]) -> tuple[dict[str, str], set[str]]:
    """A model's keys by their exact and bare spellings, and those that hold numbers."""
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    numbers = {key for key, field in fields.items() if field.annotation in (int, float, int | None, float | None)}
    return {spelling: key for key in fields for spelling in (key, bare(key))}, numbers


def read(path: Path) -> Any:
    """The content of a JSON or YAML file, plain or packed, within the limits on size and nesting."""
    text, is_json = packed.read(path, MAX_BYTES), packed.name(path).suffix.lower().endswith(("json", ".plan"))
    try:
        content = _json(text) if is_json else plain_yaml.load(text, MAX_DEPTH, MAX_VALUES)
        if content is None:
            raise ValueError("the file is empty")
        _check_depth(content)
    except RecursionError as error:
        raise InputError(f"{path}: nested deeper than the limit of {MAX_DEPTH}") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    return content


def _json(text: bytes) -> Any:
    if text.count(b",") + text.count(b"[") + text.count(b"{") > MAX_VALUES:
        raise ValueError(f"more than the limit of {MAX_VALUES:,} values")
    return json.loads(text, object_pairs_hook=_without_repeats) if text.strip() else None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"{key[:40]!r} is given twice")
    return mapping


def _check_depth(content: Any, depth: int = 1) -> None:
    """Catches what the parsers let through: deep JSON, and YAML aliases that nest or that hold themselves."""
    if depth > MAX_DEPTH:
        raise RecursionError
    for item in content.values() if isinstance(content, dict) else content if isinstance(content, list) else ():
        if isinstance(item, dict | list):
            _check_depth(item, depth + 1)


def without_nulls(content: Any) -> Any:
    """`content` less every key whose value is null, so that it counts as left out."""
    if isinstance(content, dict):
        return {key: without_nulls(value) for key, value in content.items() if value is not None}
    return [without_nulls(item) for item in content] if isinstance(content, list) else content


def validate(model: type[Model], content: Any, source: Path | str) -> Model:
    """`content` as a `model`, or an error naming `source` and the first bad field."""
    try:
        return model.model_validate(content, context=_FROM_A_USER)
    except ValidationError as error:
        raise InputError(f"{source}: {_explain(error.errors(include_url=False))}") from error


def _explain(errors: list[ErrorDetails]) -> str:
    first = errors[0]
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in first["loc"]).lstrip(".")
    if first["type"] == "missing":
        beside = [e["loc"] for e in errors if e["type"] == "extra_forbidden" and e["loc"][:-1] == first["loc"][:-1]]
        near = difflib.get_close_matches(str(first["loc"][-1]), [str(loc[-1]) for loc in beside[:100]], n=1)
        cause = "is required" + (f"; is {near[0]} meant to be it?" if near else "")
    elif first["type"] == "extra_forbidden":
        cause = "is not a known field"
    elif first["type"] == "value_error":
        cause = first["msg"].removeprefix("Value error, ")
    else:
        cause = "should be a mapping of fields" if first["type"] == "model_type" else first["msg"]
        if isinstance(first["input"], str | int | float):
            cause += f" (found {first['input']!r:.40})"
    line = f"{field}: {cause}" if field else cause
    return line if line.isprintable() else repr(line)[1:-1]


def load(model: type[Model], path: Path) -> Model:
    """A file, read and validated."""
    return validate(model, read(path), path)
