"""Seeded random queries must give what SQLite gives over the same events."""

import random
import sqlite3

import pytest

from support.chunks import LONG_MIN, NOON, SECOND, START, STRING, Chunk, Field
from support.tools import saved, values

WORDS = ["red", "Red", "green", "blue_1", "blue 2", "", "it's", "é"]
COLUMNS = {"A": ["k", "x", "y", "s"], "B": ["k", "z", "t"]}
COMPARISONS = ["=", "!=", "<>", "<", "<=", ">", ">="]
PATTERNS = ["r%", "%e_", "_", "BLUE_1", "%e%e%"]
TEXTS = {"s", "t"}


def filled(folder, rows_of_a):
    rng = random.Random(0)
    database = sqlite3.connect(":memory:")
    chunks = [Chunk(start=NOON + 10 * i * SECOND, shift=i) for i in range(3)]
    for table, names in COLUMNS.items():
        database.execute(f"CREATE TABLE {table} ({', '.join(names)})")
        for chunk in chunks:
            chunk.event_type(
                f"t.{table}",
                None,
                START,
                *(Field(name, STRING if name in TEXTS else "long") for name in names),
            )
            for _ in range(rows_of_a if table == "A" else 25):
                row = [
                    None
                    if rng.random() < 0.15
                    else rng.choice(WORDS)
                    if name in TEXTS
                    else rng.randrange(-4, 12)
                    for name in names
                ]
                database.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)
                stored = {
                    name: LONG_MIN if one is None and name not in TEXTS else one
                    for name, one in zip(names, row, strict=True)
                }
                chunk.add(f"t.{table}", startTime=rng.randrange(SECOND), **stored)
    return database, saved(folder, *chunks)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return filled(tmp_path_factory.mktemp("sql"), 25)


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.source, self.numbers, self.texts = self.rng.choice(
            [
                ("A", ["k", "x", "y"], ["s"]),
                ("A", ["k", "x", "y"], ["s"]),
                ("A a JOIN B b ON a.k = b.k", ["a.k", "x", "b.z"], ["s", "b.t"]),
                ("A a LEFT JOIN B b ON a.k = b.k AND b.t = a.s", ["b.k", "x", "z"], ["s", "t"]),
                ("A LEFT JOIN B USING (k)", ["k", "A.y", "z"], ["s", "t"]),
                ("(SELECT k, s FROM A UNION ALL SELECT z, t FROM B WHERE k > 2)", ["k"], ["s"]),
                (
                    "(SELECT s, SUM(x) AS x, COUNT(*) AS n FROM A GROUP BY s) g"
                    " JOIN B ON g.s = B.t",
                    ["g.x", "n", "z"],
                    ["g.s"],
                ),
                *(
                    [
                        (
                            "A a FULL JOIN B b ON a.x = b.z AND a.s = b.t",
                            ["a.k", "b.k", "y"],
                            ["s", "t"],
                        )
                    ]
                    * (sqlite3.sqlite_version_info >= (3, 39))
                ),
            ]
        )

    def pick(self, depth, leaves, branches):
        return self.rng.choice(leaves + branches * (depth > 0))()

    def number(self, depth=2):
        def inner():
            return self.number(depth - 1)

        return self.pick(
            depth,
            [lambda: self.rng.choice(self.numbers)] * 3 + [lambda: str(self.rng.randrange(-3, 9))],
            [
                lambda: f"{inner()} {self.rng.choice('+-*')} {inner()}",
                lambda: f"({inner()} * 1.0 / {self.rng.choice(['2', '4', '0'])})",
                lambda: f"({self.rng.choice(self.numbers)} % {self.rng.choice(self.numbers)})",
                lambda: f"{self.rng.choice(['COALESCE', 'NULLIF'])}({inner()}, {inner()})",
                lambda: f"{self.rng.choice(['ABS', '- '])}({inner()})",
                lambda: f"LENGTH({self.text()})",
                lambda: f"CASE WHEN {self.condition(depth - 1)} THEN {inner()} ELSE {inner()} END",
                lambda: f"CASE {inner()} WHEN 1 THEN {inner()} WHEN 2 THEN 5 END",
            ],
        )

    def text(self):
        name = self.rng.choice(self.texts)
        return self.rng.choice(
            [name, name, f"LOWER({name})", f"({name} || '!')", f"COALESCE({name}, 'it''s')"]
        )

    def condition(self, depth=2):
        def inner():
            return self.condition(depth - 1)

        no = self.rng.choice(["", "NOT "])
        return self.pick(
            depth,
            [
                lambda: f"{self.number(depth)} {self.rng.choice(COMPARISONS)} {self.number(0)}",
                lambda: f"{self.text()} {self.rng.choice(['=', '<', '>='])} 'red'",
                lambda: f"{self.text()} {no}LIKE '{self.rng.choice(PATTERNS)}'",
                lambda: f"{self.number(0)} {no}IN (1, {self.number(0)}, 3)",
                lambda: f"{self.number(depth)} {no}BETWEEN 0 AND {self.number(0)}",
                lambda: f"{self.rng.choice(self.numbers + self.texts)} IS {no}NULL",
            ],
            [
                lambda: f"{inner()} AND {inner()}",
                lambda: f"{inner()} OR {inner()}",
                lambda: f"NOT ({inner()})",
            ],
        )

    def aggregate(self):
        function = self.rng.choice(["COUNT", "SUM", "AVG", "MIN", "MAX"])
        call = self.rng.choice(
            ["COUNT(*)", *[f"{function}({self.rng.choice(['', 'DISTINCT '])}{self.number(1)})"] * 4]
        )
        return call + self.rng.choice(["", "", f" FILTER (WHERE {self.condition(0)})"])

    def query(self):
        plain = [
            self.rng.choice(
                [self.text, lambda: f"{self.rng.choice(self.numbers)} + {self.number(1)}"]
            )()
            for _ in range(self.rng.randrange(1, 3))
        ]
        shape = self.rng.choice(["rows", "distinct", "groups", "groups", "total"])
        items = {
            "groups": [*plain, self.aggregate(), self.aggregate()],
            "total": [self.aggregate()],
        }.get(shape, plain)
        named = ", ".join(f"{item} AS c{i}" for i, item in enumerate(items))
        sql = f"SELECT {'DISTINCT ' * (shape == 'distinct')}{named} FROM {self.source}"
        sql += self.rng.choice(["", *[f" WHERE {self.condition()}"] * 2])
        if shape == "groups":
            keys = (self.rng.choice([key, f"c{i}", str(i + 1)]) for i, key in enumerate(plain))
            sql += f" GROUP BY {', '.join(keys)}"
            sql += self.rng.choice(
                ["", f" HAVING {self.aggregate()} > 1", f" HAVING c{len(plain)} IS NOT NULL"]
            )
        order = self.rng.sample(range(len(items)), len(items))
        sql += " ORDER BY " + ", ".join(f"c{i} {self.rng.choice(['ASC', 'DESC'])}" for i in order)
        return sql + self.rng.choice(["", " LIMIT 7"])


@pytest.mark.parametrize("batch", range(4))
def test_random_queries(batch, data):
    database, path = data
    with_rows = 0
    for seed in range(batch * 250, batch * 250 + 250):
        sql = Generator(seed).query()
        expected = database.execute(sql).fetchall()
        assert values("query", sql, path) == expected, sql
        with_rows += len(expected) > 1
    assert with_rows > 125


def test_random_queries_over_several_batches(tmp_path):
    database, path = filled(tmp_path, 1100)
    for seed in range(1000, 1150):
        sql = Generator(seed).query()
        assert values("query", sql, path) == database.execute(sql).fetchall(), sql
