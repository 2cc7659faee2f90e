"""Reading any rosbag2, MCAP or sqlite3, without ROS. Messages are decoded by the definitions that the bag holds."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from rlca import packed
from rlca.errors import InputError
from rlca.recording import FORMAT, FORMAT_KEY, METADATA_FILE, METADATA_ROOT

_STORAGE_SUFFIXES = (".mcap", ".db3")
MAX_HELD_BYTES = 2 * 2**30
MAX_UNPACKED_BYTES = 16 * 2**30


def is_bag(path: Path) -> bool:
    """Whether `path` is meant as a bag: a folder, its `metadata.yaml`, or one storage file, plain or packed."""
    return path.is_dir() or path.name == METADATA_FILE or any(map(_is_storage, packed.names(path)))


@dataclass
class RecordedTopic:
    type: str = ""
    definition: str = ""
    messages: list[tuple[int, bytes]] = field(default_factory=list)


class Bag:
    """The messages of a bag whose topics end in one of `wanted`, whatever their namespace, held undecoded.

    What is damaged or missing is skipped, and `warnings` says so.
    """

    def __init__(self, path: Path, wanted: Collection[str]) -> None:
        self.path = path.parent if path.name == METADATA_FILE else path
        if not self.path.exists():
            raise InputError(f"{path}: no such bag")
        if self.path.is_dir() and not _storage_files(self.path):
            self.path = _only_bag_in(self.path)
        self.warnings: list[str] = []
        self.topics: dict[str, RecordedTopic] = {}
        self._held_bytes = self._unpacked_bytes = 0
        self._wanted = tuple(f"/{name.lstrip('/')}" for name in wanted)
        described = self._description()
        if str(described.get("compression_mode")).lower() == "message":
            self._read_with_rosbags(self.path)
        else:
            files = _storage_files(self.path) if self.path.is_dir() else [self.path]
            for file in files:
                self._read_file(file)
            found = {name.name for file in files for name in (file, *packed.names(file))}
            self.warnings += [f"{name} is missing" for name in described.get("files", []) if name not in found]
        if not self.topics:
            raise InputError(f"{self.path}: not a rosbag2 bag: it has no readable MCAP or sqlite3 file")
        for topic in self.topics.values():
            topic.messages.sort(key=lambda message: message[0])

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

    def _hold(self, topic: RecordedTopic, time_ns: int, data: bytes) -> None:
        self._held_bytes += len(data)
        if self._held_bytes > MAX_HELD_BYTES:
            raise InputError(f"{self.path}: the topics to be read exceed the limit of {MAX_HELD_BYTES >> 30} GiB")
        topic.messages.append((time_ns, bytes(data)))

    def _description(self) -> dict[str, Any]:
        """What `metadata.yaml` adds to the storage files. They are read as well without it."""
        try:
            found = yaml.load((self.path / METADATA_FILE).read_bytes(), yaml.CSafeLoader)[METADATA_ROOT]
            version = str((found.get("custom_data") or {}).get(FORMAT_KEY, FORMAT))
            files = [Path(name).name for name in found["relative_file_paths"]]
        except (OSError, yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError):
            return {}
        if version not in map(str, range(1, FORMAT + 1)):
            raise InputError(f"{self.path}: bag format {version} is newer than this RLCA reads ({FORMAT})")
        return {"files": files, "compression_mode": found.get("compression_mode")}

    def _read_file(self, file: Path) -> None:
        if packed.is_packed(file):
            for member in sorted(filter(_is_storage, packed.names(file)), key=_by_number):
                with tempfile.TemporaryDirectory(prefix="rlca-") as folder:
                    self._read_file(self._unpack(file, member, Path(folder)))
        elif file.suffix.lower() == ".mcap":
            self._read_mcap(file)
        else:
            self._read_with_rosbags(file)

    def _unpack(self, file: Path, member: Path, folder: Path) -> Path:
        with packed.open_file(file, member) as source, (folder / member.name).open("wb") as copy:
            while block := source.read(2**20):
                self._unpacked_bytes += copy.write(block)
                if self._unpacked_bytes > MAX_UNPACKED_BYTES:
                    raise InputError(f"{file}: unpacks to over the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
        return folder / member.name

    def _read_with_rosbags(self, path: Path) -> None:
        from rosbags.rosbag2 import Reader

        try:
            with Reader(path) as reader:
                used = [each for each in reader.connections if each.msgcount]
                for each in used:
                    self.topics.setdefault(each.topic, RecordedTopic(each.msgtype, each.msgdef.data))
                if wanted := [each for each in used if each.topic.endswith(self._wanted)]:
                    for each, time_ns, data in reader.messages(wanted):
                        self._hold(self.topics[each.topic], time_ns, data)
        except InputError:
            raise
        except Exception:  # Damage surfaces as any error of YAML, SQLite, zstd or struct.
            self.warnings.append(f"{path.name} is damaged, and was read only up to the damage")

    def _read_mcap(self, file: Path) -> None:
        """A channel that a damaged chunk defined is defined again at the file's end, so its messages wait for that."""
        from mcap.records import Channel, Message, Schema

        from rlca.recording.mcap_file import read_records

        schemas: dict[int, Schema] = {}
        channels: dict[int, Channel] = {}
        heard: dict[int, RecordedTopic] = defaultdict(RecordedTopic)
        skipped = 0
        for record in read_records(file):
            if isinstance(record, Message):
                topic, channel = heard[record.channel_id], channels.get(record.channel_id)
                if channel is None or channel.topic.endswith(self._wanted):
                    self._hold(topic, record.log_time, record.data)
            elif isinstance(record, Channel):
                channels.setdefault(record.id, record)
            elif isinstance(record, Schema):
                schemas.setdefault(record.id, record)
            else:
                skipped += 1
        for number in heard.keys() & channels.keys():
            name, schema = channels[number].topic, schemas.get(channels[number].schema_id)
            topic = self.topics.setdefault(name, RecordedTopic())
            if schema and not topic.type:
                topic.type, topic.definition = schema.name, schema.data.decode(errors="replace")
            if name.endswith(self._wanted):
                topic.messages += heard[number].messages
        if unnamed := len(heard.keys() - channels.keys()):
            self.warnings.append(f"{file.name} is damaged where it names {unnamed} of its topics, so those are lost")
        elif skipped:
            self.warnings.append(f"{file.name} is damaged; {skipped} of its parts had to be skipped")


def _only_bag_in(out: Path) -> Path:
    """A run's folder holds `bag`, and `bag_2` and so on if it was used again."""
    bags = sorted((path for path in out.iterdir() if re.fullmatch(r"bag(_\d+)?", path.name)), key=_by_number)
    if len(bags) > 1:
        raise InputError(f"{out}: holds {len(bags)} bags, so name one: from {bags[0]} to the newest, {bags[-1]}")
    return bags[0] if bags else out


def _is_storage(name: Path) -> bool:
    return name.suffix.lower() in _STORAGE_SUFFIXES


def _by_number(path: Path) -> tuple[int, str]:
    """`bag_10` comes after `bag_9`."""
    return len(path.name), path.name


def _storage_files(folder: Path) -> list[Path]:
    """In order. A packed copy beside its original is left out, and so is a zip of a whole bag."""
    files = {path.name: path for path in folder.iterdir() if _is_storage(path)}
    for path in folder.iterdir():
        if packed.is_packed(path) and _is_storage(Path(path.stem)):
            files.setdefault(path.stem, path)
    return [files[name] for name in sorted(files, key=lambda name: _by_number(Path(name)))]
