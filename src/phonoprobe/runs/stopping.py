"""Being told to stop: by `kill`, by a cluster's time limit, or by preemption."""

import functools
import os
import signal
import threading
import time
from typing import Any, Self

# submitit requeues on SIGUSR2, which Windows lacks.
_STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGUSR2")]


class Stopped(SystemExit):
    """Ends the whole command, where an error ends only its job."""

    def __init__(self, *_: object) -> None:
        super().__init__("told to stop; what was done is saved, and the same command resumes")


class StopRequest:
    """Puts off signals to stop until the end of its context, so that training can save first."""

    def __init__(self) -> None:
        self._signals: list[int] = []
        self._handlers: dict[int, Any] = {}

    @property
    def heard(self) -> bool:
        return bool(self._signals)

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            self._handlers = {number: signal.getsignal(number) for number in _STOP_SIGNALS}
        self.listen()
        return self

    def listen(self) -> None:
        for number in self._handlers:
            signal.signal(number, lambda heard, _frame: self._signals.append(heard))

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        for number in sorted(set(self._signals), key=lambda number: number == signal.SIGTERM):
            if callable(handler := self._handlers[number]):
                handler(number, None)
        if self.heard:
            raise Stopped


def ignore_stop_signals() -> None:
    for number in (signal.SIGINT, *_STOP_SIGNALS):
        signal.signal(number, signal.SIG_IGN)


@functools.cache
def die_with(parent: int) -> None:
    """Or a worker would go on holding its runs after the command was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def follow_parent(parent: int) -> None:
    """In a helper process: leave Ctrl-C and other signals to the parent."""
    die_with(parent)
    ignore_stop_signals()
