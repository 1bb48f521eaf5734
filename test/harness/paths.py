"""Where things are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("JFRVIEW_BUILD", ROOT / "build"))
EXAMPLES = BUILD / "examples"
TOOL = BUILD / "jfrview"
AGENT = BUILD / "libjfrview.so"
WORKLOADS = ROOT / "test/workloads"
CACHE = Path(
    os.environ.get("JFRVIEW_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "jfrview"
)
# Other projects' test data, which is not part of this one.
PUBLIC_RECORDINGS = Path(os.environ.get("JFRVIEW_RECORDINGS", ROOT.parent / "shared/recordings"))
