import argparse
import sys

from bench import black_box, files, fleet, host, library, live, memory, sampler
from bench.results import Results
from harness.jdks import find_jdk

PARTS = {
    "file": files.usual_recording,
    "views": files.costliest_views,
    "triage": files.diagnosis,
    "library": library.histogram,
    "scrub": library.scrubbing,
    "tenfold": files.tenfold_recording,
    "shapes": files.other_shapes,
    "memory": memory.of_the_tool,
    "budget": memory.within_the_budget,
    "live": live.busy_jvm,
    "heap": live.java_heap,
    "sampler": sampler.costs,
    "watchers": black_box.idle_agent,
    "week": black_box.simulated_week,
    "work": black_box.fixed_work,
    "fleet": fleet.twenty_jvms,
    "start": host.delay_before_main,
    "throughput": host.throughput,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench", description="Measures jfrview beside JDK 25.")
    parser.add_argument("--only", choices=list(PARTS), nargs="+", default=list(PARTS))
    arguments = parser.parse_args()
    jdk = find_jdk(25)
    if jdk is None:
        sys.exit("The benchmark needs JDK 25: run scripts/get-jdks, or name it in JFRVIEW_JDKS")
    results = Results()
    for name in arguments.only:
        PARTS[name](jdk, results)
    if results.missed:
        print(f"\nMissed: {'; '.join(results.missed)}")
    return 1 if results.missed else 0


if __name__ == "__main__":
    sys.exit(main())
