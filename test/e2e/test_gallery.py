"""Real programs with a planted fault each. Some need whole cores, so these tests run alone."""

import functools
import tempfile
from pathlib import Path

import pytest

from harness.gallery import VERSIONS, exhibits_for, run_gallery
from support.tools import require_jdk

pytestmark = pytest.mark.alone


@functools.cache
def outcomes(version):
    with tempfile.TemporaryDirectory() as folder:
        return run_gallery(require_jdk(version), Path(folder))


@pytest.mark.parametrize(
    ("version", "name"),
    [
        pytest.param(
            version,
            one.name,
            id=f"jdk{version}-{one.name}",
            marks=[] if version == 25 else [pytest.mark.full],
        )
        for version in VERSIONS
        for one in exhibits_for(version)
    ],
)
def test_the_first_finding_names_the_planted_cause(version, name):
    outcome = outcomes(version)[name]
    assert outcome.mismatch() == "", outcome.reply.get("rows")
