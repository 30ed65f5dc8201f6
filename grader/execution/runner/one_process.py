"""Keeps libraries within the runner, which can start no process and has no browser. Pools run on a thread.

Every runner does so, confined or not, so that the same code gets the same mark.
"""

import os
import queue
import threading
from contextlib import nullcontext
from typing import Any

from grader.execution.runner.import_hook import for_each_module

_CORES = 2  # a pool with a thread for each of 128 cores would use up the memory limit on their stacks


def install() -> None:
    os.cpu_count = lambda: _CORES
    for_each_module(_adjust)


def _adjust(name: str, module: Any) -> None:
    if name == "multiprocessing":
        _use_threads(module)
    elif name == "torch.utils.data.dataloader":  # its workers would need shared memory
        module.DataLoader.num_workers = property(lambda _: 0, lambda *_: None)
    elif name == "tqdm.notebook":  # its bar lives in the browser
        module.tqdm = module.tqdm_notebook = module.std_tqdm
    elif name == "matplotlib":  # there is no window for TkAgg and the like to draw in
        module.use = lambda *_, **__: None
    elif name == "concurrent.futures.process":
        from concurrent.futures import ThreadPoolExecutor

        class ProcessPoolExecutor(ThreadPoolExecutor):
            def __init__(
                self,
                max_workers: Any = None,
                mp_context: Any = None,
                initializer: Any = None,
                initargs: Any = (),
                **_: Any,
            ) -> None:
                super().__init__(1, initializer=initializer, initargs=initargs)

        module.ProcessPoolExecutor = ProcessPoolExecutor


def _use_threads(multiprocessing: Any) -> None:
    from multiprocessing import dummy

    def pool(processes: Any = None, initializer: Any = None, initargs: Any = (), *_: Any, **__: Any) -> Any:
        # One thread: code that is written for processes does not expect to share its globals.
        return dummy.Pool(1, initializer, initargs)

    class Queue(queue.Queue[Any]):
        def close(self) -> None:
            pass

        join_thread = cancel_join_thread = close

    class Process(threading.Thread):
        exitcode, pid = 0, 0

        def terminate(self) -> None:
            self.exitcode = -15  # a thread cannot be stopped, but ends with the runner

    class Manager(nullcontext[Any]):
        def __enter__(self) -> Any:
            return self

        def __getattr__(self, name: str) -> Any:
            return getattr(dummy, name)

    replacements: dict[str, Any] = {"Pool": pool, "Process": Process, "Manager": Manager}
    replacements |= dict.fromkeys(("Queue", "JoinableQueue"), Queue)
    for name in ("Lock", "RLock", "Event", "Condition", "Semaphore", "BoundedSemaphore", "Barrier"):
        replacements[name] = getattr(threading, name)
    for name, replacement in replacements.items():
        setattr(multiprocessing, name, replacement)
        setattr(multiprocessing.context.BaseContext, name, staticmethod(replacement))
