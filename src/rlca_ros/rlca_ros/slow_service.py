"""A service whose work is too slow for the node's own thread."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from rlca_ros.stage import Stage

Prepared = TypeVar("Prepared")
_POLL_S = 0.2


def offer_slow_service(
    node: Stage[Any],
    kind: Any,
    name: str,
    prepare: Callable[[Any], Prepared],
    finish: Callable[[Any, Any, Future[Prepared]], None],
) -> None:
    """`prepare(request)` runs on a worker thread, then `finish(request, response, its future)` on the node's.

    rclpy's events executor cannot run a service that is a coroutine. So the callback hands the request on in place
    of a response, and the reply is held back until the work is done.
    """
    worker = ThreadPoolExecutor(1)
    waiting: deque[tuple[Any, Any, Future[Prepared]]] = deque()
    service = node.create_service(kind, name, lambda request, _: request)
    reply = service.send_response
    service.send_response = lambda request, header: waiting.append((request, header, worker.submit(prepare, request)))

    def poll() -> None:
        while waiting and waiting[0][2].done():
            (request, header, prepared), response = waiting.popleft(), kind.Response()
            finish(request, response, prepared)
            reply(response, header)

    node.create_wall_timer(_POLL_S, poll)
