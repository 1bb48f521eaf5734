"""The ways in which a recording can be packed."""

import gzip
import io
import subprocess
import zipfile


def through(*command):
    return lambda data: subprocess.run(command, input=data, capture_output=True, check=True).stdout


def zipped(*entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, data in enumerate(entries):
            archive.writestr(f"folder/entry{number}", data)
    return buffer.getvalue()


PACKERS = {
    "plain": bytes,
    "gzip": gzip.compress,
    "zip": zipped,
    "lz4": through("lz4"),
    "zstd": through("zstd"),
    "gzip in zip": lambda data: zipped(gzip.compress(data)),
}
