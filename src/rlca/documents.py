"""Reading users' YAML and JSON into validated models, with one-line errors."""

import json
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from rlca.errors import InputError

MAX_BYTES = 64 * 2**20


class Document(BaseModel):
    """A part of a user's file. Unknown keys are refused, because a misspelt one would silently take its default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


Model = TypeVar("Model", bound=BaseModel)


def read(path: Path) -> Any:
    """The content of a JSON or YAML file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_BYTES >> 20} MiB")
        content = path.read_bytes()
        if path.suffix.lower().endswith("json"):
            return json.loads(content)
        return yaml.load(content, yaml.CSafeLoader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (json.JSONDecodeError, UnicodeDecodeError, yaml.YAMLError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from error


def validate(model: type[Model], content: Any, source: Path | str) -> Model:
    """`content` as a `model`, or an error naming `source` and the first bad field."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"]).lstrip(".")
        raise InputError(f"{source}: {field or 'top level'}: {first['msg']}") from error


def load(model: type[Model], path: Path) -> Model:
    """A file, read and validated."""
    return validate(model, read(path), path)


def without_nulls(content: Any) -> Any:
    """`content` less every key whose value is null, so that it counts as left out."""
    if isinstance(content, dict):
        return {key: without_nulls(value) for key, value in content.items() if value is not None}
    return [without_nulls(item) for item in content] if isinstance(content, list) else content
