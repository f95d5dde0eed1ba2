"""What the peers' benchmarks measure with."""

import resource
import time
from collections.abc import Callable


def peak_rss_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def mean_seconds(run: Callable[[], object], budget: float) -> float:
    """Times at least five calls, after two to warm up. Go's benchmarks also report a mean."""
    run()
    run()
    calls, elapsed, start = 0, 0.0, time.perf_counter()
    while calls < 5 or elapsed < budget:
        run()
        calls, elapsed = calls + 1, time.perf_counter() - start
    return elapsed / calls
