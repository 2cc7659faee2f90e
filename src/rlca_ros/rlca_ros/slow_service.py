"""Services whose work is too slow for the node's own thread."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from rlca_ros.stage import Stage

Prepared = TypeVar("Prepared")
_POLL_S = 0.2


class SlowServices:
    """A hidden node beside `node`, on a thread of its own, since rclpy's events executor cannot put off a reply."""

    def __init__(self, node: Stage[Any]) -> None:
        self._node = node
        self._helper = Node(
            f"_{node.get_name()}_loader",
            namespace=node.get_namespace(),
            context=node.context,
            use_global_arguments=False,
            start_parameter_services=False,
            enable_rosout=False,
        )
        self._executor = SingleThreadedExecutor(context=node.context)
        self._executor.add_node(self._helper)
        self._waiting: deque[Callable[[], None]] = deque()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        node.create_wall_timer(_POLL_S, self._finish_waiting)

    def offer(
        self,
        kind: Any,
        name: str,
        prepare: Callable[[Any], Prepared],
        finish: Callable[[Any, Any, Future[Prepared]], None],
    ) -> None:
        """`prepare(request)` runs on this thread, then `finish(request, response, its future)` on the node's."""

        def answer(request: Any, response: Any) -> Any:
            prepared, finished = Future[Prepared](), threading.Event()
            try:
                prepared.set_result(prepare(request))
            except Exception as error:  # It is for `finish` to report.
                prepared.set_exception(error)
            self._waiting.extend([lambda: finish(request, response, prepared), finished.set])
            while not (finished.wait(_POLL_S) or self._closing.is_set()):
                pass
            return response

        self._helper.create_service(kind, self._node.resolve_service_name(name), answer)

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self._executor.shutdown()
        self._helper.destroy_node()

    def _serve(self) -> None:
        while not self._closing.is_set() and self._node.context.ok():
            self._executor.spin_once(timeout_sec=_POLL_S)

    def _finish_waiting(self) -> None:
        while self._waiting:
            self._waiting.popleft()()
