"""The execution samples of a running Puppet."""

from harness.jvm import wait_until
from harness.tables import rows_of

ALPHA, BETA = "Puppet.alpha(long)", "Puppet.beta(long)"


def samples(reply):
    return {row["Method"]: int(row["Samples"].replace(",", "")) for row in rows_of(reply)}


def await_samples(jvm, count, *methods, window="maxage=0"):
    """Until the methods have that many between them. Gives the samples of all methods."""
    found = {}

    def has_enough():
        jvm.await_cpu(0.3)
        # The agent would close a chunk only every ten seconds.
        if jvm.jdk.version < 17:
            jvm.tell("rotate")
        found.update(samples(jvm.ask(f"JFR.view hot-methods {window}")))
        return sum(found.get(method, 0) for method in methods) >= count

    wait_until(has_enough, f"{' and '.join(methods)} have {count} samples")
    return found
