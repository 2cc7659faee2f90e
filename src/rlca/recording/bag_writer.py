"""Writing a rosbag2 folder of MCAP files that is whole and readable after every commit, without being closed."""

import contextlib
import errno
import io
import os
import struct
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from mcap.opcode import Opcode
from mcap.writer import MCAP0_MAGIC, Writer

from rlca import __version__
from rlca.recording import FORMAT, FORMAT_KEY, METADATA_FILE, METADATA_ROOT

# The least that ends an MCAP file: the end of the data, and a footer that promises no index.
_ENDING = struct.pack("<BQIBQQQI", Opcode.DATA_END, 4, 0, Opcode.FOOTER, 20, 0, 0, 0) + MCAP0_MAGIC


@dataclass(frozen=True)
class Channel:
    """A topic, with its type's `.msg` definition and those that it depends on."""

    topic: str
    type: str
    definition: str
    latched: bool = False

    def qos(self) -> list[dict[str, Any]]:
        """What `ros2 bag play` will offer."""
        return [
            {
                "history": "keep_last",
                "depth": 20,
                "reliability": "reliable",
                "durability": "transient_local" if self.latched else "volatile",
                "liveliness": "automatic",
                "avoid_ros_namespace_conventions": False,
            }
            | {limit: {"sec": 0, "nsec": 0} for limit in ("deadline", "lifespan", "liveliness_lease_duration")}
        ]


class Message(NamedTuple):
    channel: Channel
    time_ns: int
    data: bytes
    """Serialised as CDR."""


class _Outbox(io.BytesIO):
    """What the MCAP writer has produced and the disk has not yet got."""

    sent = 0

    def tell(self) -> int:
        return self.sent + super().tell()

    def empty(self) -> None:
        self.sent = self.tell()
        self.seek(0)
        self.truncate()


class _Part:
    """One MCAP file. Each commit takes the place of the ending that the last one left, and leaves a new one."""

    def __init__(self, path: Path, custom: dict[str, str]) -> None:
        self.path, self._file = path, path.open("xb", buffering=0)
        self._outbox = _Outbox()
        self._writer = Writer(self._outbox)
        self._writer.start(profile="ros2", library=f"rlca {__version__}")
        self._writer.add_metadata("rlca", custom)
        self._schemas: dict[str, int] = {}
        self._channels: dict[Channel, int] = {}

    @property
    def size(self) -> int:
        return self._outbox.sent

    def commit(self, messages: Sequence[Message]) -> None:
        for channel, time_ns, data in messages:
            self._writer.add_message(self._channels.get(channel) or self._register(channel), time_ns, data, time_ns)
        self._writer.flush()
        self._store(_ENDING)

    def finish(self) -> None:
        """Add the index, which makes the file quick to seek in. It is just as complete without."""
        self._writer.finish()
        with contextlib.suppress(OSError):
            self._store(b"")
        self._file.close()

    def _register(self, channel: Channel) -> int:
        if channel.type not in self._schemas:
            schema = self._writer.register_schema(channel.type, "ros2msg", channel.definition.encode())
            self._schemas[channel.type] = schema
        metadata = {"offered_qos_profiles": yaml.safe_dump(channel.qos())}
        number = self._writer.register_channel(channel.topic, "cdr", self._schemas[channel.type], metadata)
        self._channels[channel] = number
        return number

    def _store(self, ending: bytes) -> None:
        """Write the outbox. On failure the file goes back to its last commit and is closed."""
        data, descriptor = self._outbox.getvalue() + ending, self._file.fileno()
        try:
            if os.pwrite(descriptor, data, self.size) < len(data):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            os.fsync(descriptor)
        except OSError:
            with self._file:
                if self.size:
                    os.ftruncate(descriptor, self.size + len(_ENDING))
                    os.pwrite(descriptor, _ENDING, self.size)
                else:
                    self.path.unlink()
            raise
        self._outbox.empty()


class BagWriter:
    """A new bag at `folder`, or at `folder_2` and so on where that is taken: no recording is ever overwritten.

    A bag of the same `run_id` is carried on in a new file instead, as after a recorder's crash.
    """

    def __init__(self, folder: Path, run_id: str, split_bytes: int) -> None:
        self._split_bytes = split_bytes
        self._custom = {FORMAT_KEY: str(FORMAT), "rlca_version": __version__, "rlca_run_id": run_id}
        self._part: _Part | None = None
        self._files: list[dict[str, Any]] = []
        self._topics: dict[str, dict[str, Any]] = {}
        self.folder, number = folder, 1
        while self.folder.exists() and not self._resume():
            number += 1
            self.folder = folder.with_name(f"{folder.name}_{number}")

    def commit(self, messages: Sequence[Message]) -> None:
        """Put messages, in order of time, safely on the disk. After an OSError none is stored: commit them again."""
        part, self._part = self._part or self._new_part(), None
        is_new = not part.size
        part.commit(messages)
        self._count(part, is_new, messages)
        if part.size >= self._split_bytes:
            part.finish()
        else:
            self._part = part
        self._describe()

    def close(self) -> None:
        if self._part is not None:
            self._part.finish()
            self._part = None
            self._describe()

    def _resume(self) -> bool:
        try:
            found = yaml.safe_load((self.folder / METADATA_FILE).read_bytes())[METADATA_ROOT]
            if found["custom_data"] != self._custom or not self._custom["rlca_run_id"]:
                return False
        except (OSError, yaml.YAMLError, KeyError, TypeError):
            return False
        self._files = found["files"]
        self._topics = {topic["topic_metadata"]["name"]: topic for topic in found["topics_with_message_count"]}
        return True

    def _new_part(self) -> _Part:
        self.folder.mkdir(parents=True, exist_ok=True)
        number = len(self._files)
        while (path := self.folder / f"{self.folder.name}_{number}.mcap").exists():
            number += 1
        return _Part(path, self._custom)

    def _count(self, part: _Part, is_new: bool, messages: Sequence[Message]) -> None:
        if is_new:
            self._files.append({"path": part.path.name, **_span(messages[0].time_ns, 0), "message_count": 0})
        file = self._files[-1]
        file |= _span(_start_ns(file), messages[-1].time_ns)
        file["message_count"] += len(messages)
        for channel, count in Counter(message.channel for message in messages).items():
            described = {
                "name": channel.topic,
                "type": channel.type,
                "serialization_format": "cdr",
                "offered_qos_profiles": channel.qos(),
                "type_description_hash": "",
            }
            topic = self._topics.setdefault(channel.topic, {"topic_metadata": described, "message_count": 0})
            topic["message_count"] += count

    def _describe(self) -> None:
        """Replace `metadata.yaml` in one step. If that fails the messages are safe, and the next commit tries again."""
        first, last = self._files[0], self._files[-1]
        description = {
            "version": 9,
            "storage_identifier": "mcap",
            **_span(_start_ns(first), _start_ns(last) + last["duration"]["nanoseconds"]),
            "message_count": sum(file["message_count"] for file in self._files),
            "topics_with_message_count": list(self._topics.values()),
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [file["path"] for file in self._files],
            "files": self._files,
            "custom_data": self._custom,
            "ros_distro": os.environ.get("ROS_DISTRO", "jazzy"),
        }
        draft = self.folder / f".{METADATA_FILE}"
        with contextlib.suppress(OSError):
            with draft.open("w", encoding="utf-8") as file:
                file.write(yaml.dump({METADATA_ROOT: description}, Dumper=yaml.CSafeDumper, sort_keys=False))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.folder / METADATA_FILE)


def _span(start_ns: int, end_ns: int) -> dict[str, Any]:
    return {
        "starting_time": {"nanoseconds_since_epoch": start_ns},
        "duration": {"nanoseconds": max(end_ns - start_ns, 0)},
    }


def _start_ns(file: dict[str, Any]) -> int:
    return int(file["starting_time"]["nanoseconds_since_epoch"])
