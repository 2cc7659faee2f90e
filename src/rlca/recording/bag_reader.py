"""Reading any rosbag2, MCAP or sqlite3, without ROS. Messages are decoded by the definitions that the bag holds."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rlca.errors import InputError
from rlca.recording import FORMAT, FORMAT_KEY, METADATA_FILE

_STORAGE_SUFFIXES = (".mcap", ".db3")
MAX_HELD_BYTES = 2 * 2**30
_MAX_RECORD_BYTES = 256 * 2**20


def is_bag(path: Path) -> bool:
    """Whether `path` is meant as a bag: a folder, its `metadata.yaml`, or one storage file."""
    return path.is_dir() or path.suffix.lower() in _STORAGE_SUFFIXES or path.name == METADATA_FILE


@dataclass
class Topic:
    type: str = ""
    definition: str = ""
    messages: list[tuple[int, bytes]] = field(default_factory=list)


class Bag:
    """The messages of a bag whose topics end in one of `wanted`, whatever their namespace, held undecoded.

    A file that a power cut tore is read up to the tear, and `warnings` says so.
    """

    def __init__(self, path: Path, wanted: Collection[str]) -> None:
        self.path = path.parent if path.name == METADATA_FILE else path
        if not self.path.exists():
            raise InputError(f"{path}: no such bag")
        if self.path.is_dir() and not _storage_files(self.path) and (self.path / "bag").is_dir():
            self.path = self.path / "bag"
        self.warnings: list[str] = []
        self._held_bytes = 0
        self._wanted = tuple(f"/{name.lstrip('/')}" for name in wanted)
        self.topics = self._read_whole() or self._salvage()

    def named(self, name: str) -> list[str]:
        """The full names of the topics called `name` that have messages."""
        return sorted(full for full, topic in self.topics.items() if full.endswith(f"/{name}") and topic.messages)

    def contents(self) -> str:
        """What the bag has, for an error message."""
        return ", ".join(f"{name} ({topic.type})" for name, topic in sorted(self.topics.items())) or "no topics"

    def messages(self, name: str) -> Iterator[tuple[float, Any]]:
        """The time of recording and the message, for each on the topic of this full name."""
        from rosbags.serde import SerdeError
        from rosbags.typesys import Stores, TypesysError, get_types_from_idl, get_types_from_msg, get_typestore

        topic = self.topics.get(name)
        if topic is None or not topic.messages:
            return
        if not topic.definition:
            raise InputError(f"{self.path}: {name}: the bag lacks the definition of {topic.type}; record with Jazzy")
        try:
            types = get_typestore(Stores.EMPTY)
            if idl_parts := re.split(r"(?m)^=+\nIDL: .*\n", topic.definition)[1:]:
                types.register({key: found for part in idl_parts for key, found in get_types_from_idl(part).items()})
            else:
                types.register(get_types_from_msg(topic.definition, topic.type))
            for time_ns, data in topic.messages:
                yield time_ns / 1e9, types.deserialize_cdr(data, topic.type)
        except (SerdeError, TypesysError, KeyError) as error:
            raise InputError(f"{self.path}: {name}: cannot be decoded as {topic.type}: {error}") from error

    def _hold(self, topic: Topic, time_ns: int, data: bytes) -> None:
        self._held_bytes += len(data)
        if self._held_bytes > MAX_HELD_BYTES:
            raise InputError(f"{self.path}: the topics to be read exceed the limit of {MAX_HELD_BYTES >> 30} GiB")
        topic.messages.append((time_ns, bytes(data)))

    def _read_whole(self, path: Path | None = None) -> dict[str, Topic] | None:
        """An intact bag or storage file, else None."""
        from rosbags.rosbag2 import Reader

        topics: dict[str, Topic] = {}
        try:
            with Reader(path or self.path) as reader:
                custom = reader.storage.metadata.custom or {}
                for each in reader.connections:
                    if each.msgcount:
                        topics.setdefault(each.topic, Topic(each.msgtype, each.msgdef.data))
                if wanted := [
                    each for each in reader.connections if each.msgcount and each.topic.endswith(self._wanted)
                ]:
                    for each, time_ns, data in reader.messages(wanted):
                        self._hold(topics[each.topic], time_ns, data)
        except InputError:
            raise
        except Exception:  # Damage surfaces as any error of YAML, SQLite, zstd or struct.
            return None
        if custom.get(FORMAT_KEY, str(FORMAT)) not in map(str, range(1, FORMAT + 1)):
            raise InputError(f"{self.path}: bag format {custom[FORMAT_KEY]} is newer than this RLCA reads ({FORMAT})")
        return topics

    def _salvage(self) -> dict[str, Topic]:
        """Whatever the storage files hold, one by one, as when `metadata.yaml` is missing or a file is torn."""
        topics: dict[str, Topic] = {}
        self._held_bytes = 0
        for file in _storage_files(self.path) if self.path.is_dir() else [self.path]:
            for name, found in (self._read_whole(file) or self._scan(file)).items():
                topics.setdefault(name, Topic(found.type, found.definition)).messages += found.messages
        if not topics:
            raise InputError(f"{self.path}: not a rosbag2 bag: it has no readable MCAP or sqlite3 file")
        return topics

    def _scan(self, file: Path) -> dict[str, Topic]:
        from mcap.reader import NonSeekingReader

        topics: dict[str, Topic] = defaultdict(Topic)
        with file.open("rb") as stream:
            try:
                reader = NonSeekingReader(stream, validate_crcs=True, record_size_limit=_MAX_RECORD_BYTES)
                for schema, channel, message in reader.iter_messages(log_time_order=False):
                    topic = topics[channel.topic]
                    if schema is not None and not topic.type:
                        topic.type, topic.definition = schema.name, schema.data.decode()
                    if channel.topic.endswith(self._wanted):
                        self._hold(topic, message.log_time, message.data)
            except InputError:
                raise
            except Exception:  # As above.
                self.warnings.append(f"{file.name} is damaged, and was read only up to the damage")
        return topics


def _storage_files(folder: Path) -> list[Path]:
    """In the order of their numbers: `bag_10` comes after `bag_9`."""
    files = [path for path in folder.iterdir() if path.suffix in _STORAGE_SUFFIXES]
    return sorted(files, key=lambda path: (len(path.name), path.name))
