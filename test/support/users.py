"""Running things as another user."""

import os

from support.tools import skip

NOBODY = 65534
# The JDK may lie in root's home, so the JVM keeps the right to read it.
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
AS_NOBODY += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
AS_NOBODY += ["--securebits=+no_setuid_fixup"]


def require_root():
    if os.geteuid() != 0:
        skip("only root can act as other users, and make namespaces")


def in_own_mounts(commands):
    """A wrapper that runs these in a new mount namespace, and then becomes the program."""
    require_root()
    return ["unshare", "--mount", "sh", "-c", f'{commands} && exec "$@"', "-"]
