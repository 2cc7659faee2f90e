"""A queue in front of the bag, so that no caller ever waits for the disk."""

import errno
import shutil
import threading
from pathlib import Path

from rlca.recording.bag_writer import BagWriter, Channel, Message

COMMIT_PERIOD_S = 0.5
QUEUE_BYTES = 32 * 2**20
"""While the disk is full or stalled, this much waits for it. Later messages are counted and dropped."""


class Recorder:
    """Records from a thread of its own. It pauses while less than `reserve_bytes` are free, and resumes by itself."""

    def __init__(self, folder: Path, run_id: str, *, split_bytes: int, reserve_bytes: int) -> None:
        self._bag, self._reserve_bytes = BagWriter(folder, run_id, split_bytes), reserve_bytes
        self.folder = self._bag.folder
        self.problem = ""
        """Why messages are not reaching the disk just now; empty when all is well."""
        self.stored = self.dropped = 0
        self._queue: list[Message] = []
        self._queued_bytes = self._last_ns = self._skew_ns = 0
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()

    def put(self, channel: Channel, time_ns: int, data: bytes) -> None:
        """Queue one serialised message. Where the clock jumps back the bag's time runs on, to keep the order."""
        with self._lock:
            self._skew_ns = max(self._skew_ns, self._last_ns - time_ns)
            self._last_ns = time_ns + self._skew_ns
            # The latched topics are those that replay needs, so they are the last to be given up.
            if self._queued_bytes > (QUEUE_BYTES if channel.latched else QUEUE_BYTES / 2):
                self.dropped += 1
                self.problem = self.problem or "the disk is too slow"
                return
            self._queue.append(Message(channel, self._last_ns, data))
            self._queued_bytes += _weight(data)

    def close(self) -> None:
        """Store what is queued, and index the last file."""
        self._closing.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._closing.wait(COMMIT_PERIOD_S):
            self._commit()
        self._commit()
        self._bag.close()

    def _commit(self) -> None:
        with self._lock:
            batch = self._queue[:]
        if not batch:
            return
        try:
            # The rest of the system needs room too: the helm's own state, and logs.
            nearest = next(folder for folder in (self.folder, *self.folder.absolute().parents) if folder.exists())
            if shutil.disk_usage(nearest).free < self._reserve_bytes:
                raise OSError(errno.ENOSPC, "")
            self._bag.commit(batch)
        except OSError as error:
            self.problem = "the disk is full" if error.errno == errno.ENOSPC else f"{error.strerror}"
            return
        with self._lock:
            del self._queue[: len(batch)]
            self._queued_bytes -= sum(_weight(message.data) for message in batch)
            self.stored, self.problem = self.stored + len(batch), ""


def _weight(data: bytes) -> int:
    """A queued message's share of memory, with Python's own."""
    return len(data) + 150
