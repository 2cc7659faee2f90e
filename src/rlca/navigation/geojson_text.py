"""GeoJSON that has been read but not yet understood."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from rlca import documents


@dataclass(frozen=True)
class GeoJson:
    """A file's content, which can go where the file cannot: into a scenario, or to a worker."""

    text: str = field(repr=False)
    name: str

    @classmethod
    def of(cls, source: "str | Path | GeoJson") -> "GeoJson":
        return source if isinstance(source, GeoJson) else cls.holding(documents.read(Path(source)), str(source))

    @classmethod
    def holding(cls, content: Any, name: str) -> Self:
        return cls(json.dumps(content, separators=(",", ":"), default=str), name)
