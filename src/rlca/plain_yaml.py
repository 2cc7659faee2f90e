"""YAML as plain data, safe to read from a stranger's file."""

import re
from dataclasses import dataclass, field
from typing import Any, NoReturn

import yaml


class _Loader(yaml.CSafeLoader):
    """Scalars follow YAML 1.2. Under PyYAML's own 1.1, a course of 045 is octal 37 and a ship named NO is false."""


_TAG = "tag:yaml.org,2002:"
_Loader.yaml_implicit_resolvers = {}
_Loader.add_constructor(_TAG + "int", lambda _, node: int(node.value))
for _kind, _pattern, _first in (
    ("null", r"~|null|Null|NULL|", [*"~nN", ""]),
    ("bool", r"true|True|TRUE|false|False|FALSE", "tTfF"),
    ("int", r"[-+]?[0-9]{1,30}", "-+0123456789"),
    ("float", r"[-+]?((\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|\.(inf|Inf|INF|nan|NaN|NAN))", "-+.0123456789"),
    ("merge", r"<<", "<"),
):
    _Loader.add_implicit_resolver(_TAG + _kind, re.compile(f"(?:{_pattern})$"), list(_first))


@dataclass(slots=True)
class _Open:
    """A list or mapping whose end has not come yet."""

    anchor: str | None
    values_before: int
    is_mapping: bool
    children: int = 0
    keys: set[str] = field(default_factory=set)


def load(content: bytes, max_depth: int, max_values: int) -> Any:
    """One YAML document. A ValueError gives the line and the cause."""
    try:
        _check(content, max_depth, max_values)
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise ValueError(f"line {error.problem_mark.line + 1}: {cause}" if error.problem_mark else cause) from error
    except yaml.reader.ReaderError as error:
        raise ValueError(f"byte {error.position}: {error.reason}; save the file as UTF-8 text") from error


def _check(content: bytes, max_depth: int, max_values: int) -> None:
    """Walk the events before building anything: deep nesting would overflow libyaml's stack, and aliases multiply."""
    values, sizes, stack = 0, dict[str | None, int](), [_Open(None, 0, False)]
    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.CollectionEndEvent):
            ended = stack.pop()
            sizes[ended.anchor] = values - ended.values_before
        elif isinstance(event, yaml.NodeEvent):
            parent = stack[-1]
            parent.children += 1
            if getattr(event, "tag", None):
                _refuse(event, "tags such as !!python are not read")
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append(_Open(event.anchor, values, isinstance(event, yaml.MappingStartEvent)))
                if len(stack) - 1 > max_depth:
                    _refuse(event, f"nested deeper than the limit of {max_depth}")
            elif isinstance(event, yaml.ScalarEvent) and parent.is_mapping and parent.children % 2:
                if event.value in parent.keys:
                    _refuse(event, f"{event.value[:40]!r} is given twice")
                parent.keys.add(event.value)
            values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
            if values > max_values:
                _refuse(event, f"more than the limit of {max_values:,} values, counting what aliases repeat")


def _refuse(event: yaml.Event, cause: str) -> NoReturn:
    raise yaml.MarkedYAMLError(problem=cause, problem_mark=event.start_mark)  # type: ignore[arg-type]
