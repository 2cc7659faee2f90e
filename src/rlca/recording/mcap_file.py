"""Reading an MCAP file chunk by chunk, so that damage costs only the chunk that it lies in.

Libraries either stop at the first damage or trust the index, which no reader's checksum covers.
"""

import io
import mmap
import re
import struct
from collections.abc import Iterator
from pathlib import Path

from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.records import Channel, Chunk, McapRecord, Message, Schema
from mcap.stream_reader import breakup_chunk
from mcap.writer import MCAP0_MAGIC

_MAX_RECORD_BYTES = 256 * 2**20
_HEAD = struct.Struct("<BQ")  # A record's opcode and length.
# A compressed chunk is known by its method's name, which follows its head, two times, a size and a checksum.
_METHOD = re.compile(rb"\x04\0\0\0zstd|\x03\0\0\0lz4")
_METHOD_AT = _HEAD.size + 28
_ANY_CHUNK = re.compile(rb"\x06.{4}\0{4}.{20}\0{4}.{4}(?:%s|\0{4})" % _METHOD.pattern, re.DOTALL)
_FIRST_PRIVATE_OPCODE = 0x80


def read_records(path: Path) -> Iterator[McapRecord | None]:
    """The file's schemas, channels and messages, with None for each stretch that is damaged."""
    if path.stat().st_size < len(MCAP0_MAGIC):
        yield None
        return
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        at, last_good, is_chunked = len(MCAP0_MAGIC), 0, False
        while not _is_end(data, at):
            try:
                is_chunk = data[at] == Opcode.CHUNK or bool(_METHOD.match(data, at + _METHOD_AT))
                records, end = _chunk(data, at) if is_chunk else _loose_record(data, at, is_chunked)
            except Exception:  # Damage surfaces as any error of zstd, lz4, struct or a checksum.
                yield None
                # The record before may be the damaged one, with a length that led here.
                at = last_good = _next_chunk(data, last_good, failed_at=at)
                if not at:
                    return
            else:
                yield from records
                at, last_good, is_chunked = end, end - 1 if is_chunk else at, is_chunked or is_chunk


def _next_chunk(data: mmap.mmap, after: int, failed_at: int) -> int:
    """Where it starts, or 0 if there is none."""
    found = _ANY_CHUNK.search(data, after + 1)
    if found and found.start() == failed_at:
        found = _ANY_CHUNK.search(data, failed_at + 1)
    return found.start() if found else 0


def _is_end(data: mmap.mmap, at: int) -> bool:
    footer = data[at : at + _HEAD.size + 20 + len(MCAP0_MAGIC)]
    return footer.startswith(_HEAD.pack(Opcode.FOOTER, 20)) and footer.endswith(MCAP0_MAGIC)


def _body(data: mmap.mmap, at: int) -> tuple[ReadDataStream, int]:
    length = _HEAD.unpack_from(data, at)[1]
    start = at + _HEAD.size
    if length > min(_MAX_RECORD_BYTES, len(data) - start):
        raise ValueError("a record longer than it can be")
    return ReadDataStream(io.BytesIO(data[start : start + length])), length


def _chunk(data: mmap.mmap, at: int) -> tuple[list[McapRecord], int]:
    stream, _ = _body(data, at)
    chunk = Chunk.read(stream)
    if chunk.uncompressed_size > _MAX_RECORD_BYTES:
        raise ValueError("a chunk larger than it can be")
    return breakup_chunk(chunk, validate_crc=True), at + _HEAD.size + stream.count


def _loose_record(data: mmap.mmap, at: int, is_chunked: bool) -> tuple[list[McapRecord], int]:
    opcode, (stream, length) = data[at], _body(data, at)
    records: list[McapRecord] = []
    if opcode == Opcode.SCHEMA:
        records.append(Schema.read(stream))
    elif opcode == Opcode.CHANNEL:
        records.append(Channel.read(stream))
    elif opcode == Opcode.MESSAGE and not is_chunked:
        records.append(Message.read(stream, length))
    elif opcode == Opcode.MESSAGE_INDEX:
        # These lie between the chunks, so a wrong length could step over one.
        stream.read2()
        if stream.read4() != length - stream.count:
            raise ValueError("an index of two lengths")
    elif opcode == Opcode.MESSAGE or not (0 < opcode <= Opcode.DATA_END or opcode >= _FIRST_PRIVATE_OPCODE):
        raise ValueError("no record")
    return records, at + _HEAD.size + length
