"""Bags are written with the `mcap` library, and read back here with `rosbags`, which shares no code with it."""

import random
import resource
import signal
import subprocess
import sys
import time

import pytest
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from rlca.errors import InputError
from rlca.recording.bag_reader import Bag
from rlca.recording.bag_writer import BagWriter, Channel, Message
from rlca.recording.recorder import Recorder

COUNT = Channel("/boat/count", "demo/msg/Count", "uint32 data\n")
MIB = 2**20


def serialised(number):
    return b"\0\1\0\0" + number.to_bytes(4, "little")


def counts(first, end):
    return [Message(COUNT, number * 10**8, serialised(number)) for number in range(first, end)]


def read_independently(folder):
    with AnyReader([folder]) as reader:
        return [reader.deserialize(data, topic.msgtype).data for topic, _, data in reader.messages()]


def read(bag):
    return [message.data for _, message in bag.messages(COUNT.topic)]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_bag_is_whole_after_every_commit_and_splits(tmp_path):
    writer = BagWriter(tmp_path / "bag", "run", split_bytes=3000)
    for first in range(0, 600, 50):
        writer.commit(counts(first, first + 50))
        assert read_independently(tmp_path / "bag") == list(range(first + 50))
    writer.close()
    assert len(list((tmp_path / "bag").glob("*.mcap"))) > 2
    assert read_independently(tmp_path / "bag") == read(Bag(tmp_path, ["count"])) == list(range(600))


def test_another_run_gets_another_folder_and_the_same_run_carries_on(tmp_path):
    for run_id, first in [("one", 0), ("two", 10), ("two", 20), ("", 30), ("", 40)]:
        BagWriter(tmp_path / "bag", run_id, MIB).commit(counts(first, first + 10))
    found = [read_independently(tmp_path / name) for name in ("bag", "bag_2", "bag_3", "bag_4")]
    assert found == [list(range(*span)) for span in [(0, 10), (10, 30), (30, 40), (40, 50)]]


def test_after_kill_9_at_most_two_seconds_are_missing(tmp_path):
    script = f"""
import pathlib, time
from rlca.recording.recorder import Channel, Recorder
recorder = Recorder(pathlib.Path({str(tmp_path / "bag")!r}), "run", split_bytes=2**20, reserve_bytes=0)
for number in range(3000):
    recorder.put({COUNT!r}, time.time_ns(), {serialised(0)[:4]!r} + number.to_bytes(4, "little"))
    print(number, flush=True)
    time.sleep(0.02)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        while int(process.stdout.readline()) < 140:
            pass
        process.kill()
        last = int([140, *process.stdout.read().split()][-1])
    found = read_independently(tmp_path / "bag")
    assert found == list(range(len(found)))
    assert (last - found[-1]) * 0.02 <= 2


@pytest.mark.parametrize("ending", [b"", bytes(4096)], ids=["cut short", "unwritten blocks"])
def test_a_file_torn_by_a_power_cut_is_read_up_to_the_tear(tmp_path, ending):
    writer, file = BagWriter(tmp_path / "bag", "run", MIB), tmp_path / "bag" / "bag_0.mcap"
    writer.commit(counts(0, 50))
    whole = file.stat().st_size
    writer.commit(counts(50, 100))
    file.write_bytes(file.read_bytes()[: whole + 60] + ending)
    bag = Bag(tmp_path / "bag", ["count"])
    assert read(bag) == list(range(50))
    assert "bag_0.mcap is damaged" in bag.warnings[0]


def test_a_write_that_runs_out_of_room_leaves_the_bag_whole(tmp_path):
    writer = BagWriter(tmp_path / "bag", "run", MIB)
    writer.commit(counts(0, 50))
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, ((tmp_path / "bag" / "bag_0.mcap").stat().st_size + 100, limits[1]))
    try:
        for _ in range(2):
            with pytest.raises(OSError, match="No space"):
                writer.commit(counts(50, 1000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert read_independently(tmp_path / "bag") == list(range(50))
    writer.commit(counts(50, 1000))
    assert read_independently(tmp_path / "bag") == list(range(1000))


def test_a_full_disk_raises_the_alarm_and_recording_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr("rlca.recording.recorder.QUEUE_BYTES", 3000)
    recorder = Recorder(tmp_path / "bag", "run", split_bytes=MIB, reserve_bytes=2**62)
    for message in counts(0, 15):
        recorder.put(*message)
    wait_for(lambda: recorder.problem == "the disk is full")
    assert (recorder.stored, recorder.dropped) == (0, 5)
    recorder._reserve_bytes = 0
    wait_for(lambda: not recorder.problem)
    recorder.close()
    assert read_independently(tmp_path / "bag") == list(range(10))


def test_the_order_survives_a_clock_that_jumps_back(tmp_path):
    recorder = Recorder(tmp_path / "bag", "run", split_bytes=MIB, reserve_bytes=0)
    for number, time_s in enumerate([100, 101, 50, 51]):
        recorder.put(COUNT, time_s * 10**9, serialised(number))
    recorder.close()
    found = [(time_s, message.data) for time_s, message in Bag(tmp_path / "bag", ["count"]).messages(COUNT.topic)]
    assert found == [(100, 0), (101, 1), (101, 2), (102, 3)]


@pytest.mark.parametrize("storage", [StoragePlugin.SQLITE3, StoragePlugin.MCAP])
def test_others_bags_are_read_with_or_without_their_metadata(tmp_path, storage):
    types = get_typestore(Stores.EMPTY)
    types.register(get_types_from_msg(COUNT.definition, COUNT.type))
    with Writer(tmp_path / "bag", version=9, storage_plugin=storage) as writer:
        topic = writer.add_connection(COUNT.topic, COUNT.type, typestore=types)
        for _, time_ns, data in counts(0, 20):
            writer.write(topic, time_ns, data)
    assert read(Bag(tmp_path / "bag" / "metadata.yaml", ["count"])) == list(range(20))
    (tmp_path / "bag" / "metadata.yaml").unlink()
    assert read(Bag(tmp_path / "bag", ["count"])) == list(range(20))


def test_a_bag_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("rlca.recording.bag_reader.MAX_HELD_BYTES", 100)
    BagWriter(tmp_path / "bag", "run", MIB).commit(counts(0, 20))
    with pytest.raises(InputError, match="exceed the limit"):
        Bag(tmp_path / "bag", ["count"])


def test_what_is_no_bag_or_a_newer_one_is_refused(tmp_path):
    (tmp_path / "notes.mcap").write_text("not a bag")
    with pytest.raises(InputError, match="not a rosbag2 bag"):
        Bag(tmp_path, [])
    BagWriter(tmp_path / "bag", "run", MIB).commit(counts(0, 1))
    metadata = tmp_path / "bag" / "metadata.yaml"
    metadata.write_text(metadata.read_text().replace("rlca_format: '1'", "rlca_format: '99'"))
    with pytest.raises(InputError, match="format 99 is newer"):
        Bag(tmp_path / "bag", [])


def test_a_folder_of_two_bags_is_refused_with_their_names(tmp_path):
    for run_id in "one", "two":
        BagWriter(tmp_path / "bag", run_id, MIB).commit(counts(0, 1))
    with pytest.raises(InputError, match=r"holds 2 bags, so name one: .*the newest, .*bag_2"):
        Bag(tmp_path, ["count"])


def test_a_missing_file_is_pointed_out(tmp_path):
    writer = BagWriter(tmp_path / "bag", "run", split_bytes=1)
    writer.commit(counts(0, 5))
    writer.commit(counts(5, 10))
    (tmp_path / "bag/bag_1.mcap").unlink()
    assert Bag(tmp_path, ["count"]).warnings == ["bag_1.mcap is missing"]


def test_any_flipped_bit_costs_one_chunk_at_most_and_no_loss_is_silent(tmp_path):
    writer, file = BagWriter(tmp_path / "bag", "run", MIB), tmp_path / "bag" / "bag_0.mcap"
    for first in range(0, 12, 3):
        writer.commit(counts(first, first + 3))
    writer.close()
    whole, rng, losses = file.read_bytes(), random.Random(0), set()
    for place in range(len(whole)):
        damaged = bytearray(whole)
        damaged[place] ^= 1 << rng.randrange(8)
        file.write_bytes(damaged)
        bag = Bag(file, ["count"])
        found = [data for _, data in bag.topics[COUNT.topic].messages]
        lost = tuple(number for number in range(12) if serialised(number) not in found)
        assert len(found) + len(lost) == 12, place
        assert not lost or bag.warnings == ["bag_0.mcap is damaged; 1 of its parts had to be skipped"], place
        losses.add(lost)
    assert losses == {(), (0, 1, 2), (3, 4, 5), (6, 7, 8), (9, 10, 11)}
