"""Run by a Python that has DuckDB and pyarrow, in the folder of an export's parent.

stdin lists SQL queries as JSON. It prints their rows, and pyarrow's row count of each table.
"""

import json
import sys
from pathlib import Path

import duckdb
import pyarrow.parquet

counts = {}
for folder in Path("tables").glob("[!_]*"):
    counts[folder.name] = 0
    for path in folder.rglob("*.parquet"):
        table = pyarrow.parquet.ParquetFile(path).read()
        table.validate(full=True)
        counts[folder.name] += table.num_rows
answers = [duckdb.sql(sql).fetchall() for sql in json.load(sys.stdin)]
print(json.dumps({"counts": counts, "answers": answers}, default=str))
