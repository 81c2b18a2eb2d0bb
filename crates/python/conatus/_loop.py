"""An event loop on a thread of its own, for the async actions of a program that has no loop."""

import asyncio
import threading
from concurrent.futures import Future

SECONDS_TO_CLEAN_UP = 2


class OwnLoop:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._started: Future[asyncio.AbstractEventLoop] = Future()
        self._closed: Future[None] = Future()
        self._thread: threading.Thread | None = None

    def get(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if self._thread is None:
                self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), name="conatus", daemon=True)
                self._thread.start()
        return self._started.result()

    async def _serve(self) -> None:
        self._started.set_result(asyncio.get_running_loop())
        await asyncio.wrap_future(self._closed)

    def close(self) -> None:
        """Cancels what still runs, and gives its `finally` blocks a moment."""
        self._closed.set_result(None)
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join(SECONDS_TO_CLEAN_UP)
