"""A Python peer's side of the protocol in src/process.rs."""

import sys
import time


def serve(task, finish, prepare=lambda: None):
    """Answers requests until the input ends.

    `task(operation, number)` gives what to time, and a test of its result. `finish(result)` waits for the
    device, and is timed. `prepare()` comes before each run, and is not.
    """

    def seconds(work):
        prepare()
        start = time.perf_counter()
        finish(work())
        return time.perf_counter() - start

    def answer(operation, number, runs):
        work, is_right = task(operation, int(number))
        if runs == "0" and not is_right(work()):
            raise ValueError("wrong result")
        return " ".join(str(seconds(work)) for _ in range(int(runs)))

    for request in sys.stdin:
        try:
            print(answer(*request.split()), flush=True)
        except Exception as error:
            print("error", " ".join(str(error).split()), flush=True)
