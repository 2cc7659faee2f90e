"""`$PRLCA` sentences: reports that come from ROS topics, as lines.

With every input a line, one journal replays them all. An example is `$PRLCA,Plot,number=3,lat=55.1,lon=11.2*hh`.
"""

import dataclasses
import functools
from typing import Any
from urllib.parse import quote, unquote

from pydantic import TypeAdapter, ValidationError

from rlca.sensing.nmea import encode
from rlca.sensing.nmea.sentences import Sentence
from rlca.sensing.reports import Fix, Heading, Listening, Plot, Report, Skipped, TurnRate

KIND = "RLCA"
_TYPES = {kind.__name__: kind for kind in (Fix, Heading, TurnRate, Plot, Listening)}


def to_line(report: Fix | Heading | TurnRate | Plot | Listening) -> str:
    """The sentence for a report. Numbers keep every digit."""
    fields = []
    for field in dataclasses.fields(report):
        value = getattr(report, field.name)
        if value != field.default:
            text = quote(value[:40], errors="replace") if isinstance(value, str) else value + 0
            fields.append(f"{field.name}={text}")
    return encode.sentence(f"P{KIND}", type(report).__name__, *fields)


def decode(sentence: Sentence) -> list[Report]:
    """The report in a sentence, with its ranges checked."""
    name, *fields = sentence.fields
    values = {key: unquote(value) for key, _, value in (field.partition("=") for field in fields)}
    try:
        return [_adapter(name).validate_python(values)]
    except (KeyError, ValidationError) as error:
        raise Skipped(f"malformed {name if name in _TYPES else KIND}") from error


@functools.cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_TYPES[name])
