"""JSON, CSV and Markdown, secrets, and the limits of a query."""

import csv
import io
import re
import subprocess

import pytest

from harness.paths import TOOL
from support import recordings
from support.chunks import START, STRING, THREAD, Chunk, Field, thread
from support.tools import answer, jfrview, saved, values, view

FORMATS = ["text", "json", "csv", "markdown"]


def texts(folder, pairs, name="test.Pair"):
    chunk = Chunk()
    chunk.event_type(name, None, START, Field("key", STRING), Field("value", STRING))
    for key, value in pairs:
        chunk.add(name, key=key, value=value)
    return saved(folder, chunk)


def test_json_has_raw_values(tmp_path):
    path = saved(tmp_path, recordings.shop_without_middle())
    result = answer("view", "--limit", "1", "JavaMonitorEnter", path)
    assert list(result) == ["view", "title", "window", "columns", "rows", "partial", "notes"]
    assert result["window"] == {
        "start": "2023-11-15T12:00:00.000000000+00:00",
        "end": "2023-11-15T12:00:30.000000000+00:00",
    }
    assert result["columns"][1] == {"name": "duration", "label": "Duration", "unit": "nanoseconds"}
    assert result["rows"] == [
        {
            "startTime": "2023-11-15T12:00:01.000000000+00:00",
            "duration": 10_000_000,
            "eventThread": "worker",
            "stackTrace": ["com.shop.Cart.checkout()", "com.shop.Main.main(String[])"],
        }
    ]
    assert (result["partial"], result["notes"][0]["code"]) == (True, "gap")
    assert answer("view", "--maxage", "5s", "types", path)["partial"] is False


@pytest.mark.parametrize("form", FORMATS)
def test_no_control_character_gets_out(form, tmp_path):
    path = saved(tmp_path, recordings.strings())
    text = subprocess.check_output([TOOL, "view", "--format", form, "Text", path]).decode()
    assert "grüße" in text
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", text.replace("\r\n", ""))


def test_json_keeps_the_text(tmp_path):
    hostile = '\x1b[2J"\\u0041\\\n\u202e😀'
    assert values("query", "SELECT value FROM Pair", texts(tmp_path, [("a", hostile)])) == [
        (hostile,)
    ]


def test_csv_cells_are_no_formulas(tmp_path):
    cells = ["=1+1", "+1", "-1", "@x", " =2", "\t=3", 'a,"b"', "plain"]
    path = texts(tmp_path, [("k", cell) for cell in cells])
    output = jfrview("query", "--format", "csv", "SELECT value, -5 AS n FROM Pair", path).stdout
    rows = list(csv.reader(io.StringIO(output)))
    assert [row[0] for row in rows] == [
        "value",
        "'=1+1",
        "'+1",
        "'-1",
        "'@x",
        "' =2",
        "' =3",
        'a,"b"',
        "plain",
    ]
    assert rows[1][1] == "-5"
    everything = csv.reader(io.StringIO(view("--format", "csv", "all-views", path)))
    assert {len(row) for row in everything} == {4}


def test_markdown_cells_are_no_markup(tmp_path):
    path = texts(tmp_path, [("k", "a|b <img> [x](y) `z`")])
    output = jfrview("query", "--format", "markdown", "SELECT value FROM Pair", path).stdout
    assert output.endswith("| value |\n| --- |\n| a\\|b \\<img\\> \\[x\\](y) \\`z\\` |\n")


SECRETS = [
    ("db.password", "x1", "****"),
    ("API_TOKEN", "x2", "****"),
    ("aws.secretAccessKey", "x1", "****"),
    ("JAVA_TOOL_OPTIONS", "-Xss9m -Dsecret=x3 x3 -Dplain=1", "-Xss9m -Dsecret=**** -Dplain=1"),
    (
        "url",
        "jdbc:h://u:x4@host/db?ssl=1&password=x4&a=b",
        "jdbc:h://u:****@host/db?ssl=1&password=****&a=b",
    ),
    ("url", "amqp://u:x4/x4@x4@host/a", "amqp://u:****@host/a"),
    ("url", "jdbc:oracle:thin:scott/x4@db:1521", "jdbc:oracle:thin:scott/****@db:1521"),
    (
        "command",
        "tool --db-pass x1 --api-key='x2 x2' -v",
        "tool --db-pass **** --api-key='****' -v",
    ),
    ("config", '{"user": "u", "password": "x1"}', '{"user": "u", "password": "****"}'),
    ("config", '{"password" : "a\\"x1"}', '{"password" : "****"}'),
    ("config", '{\\"password\\":\\"x1\\"}', '{\\"password\\":\\"****\\"}'),
    (
        "config",
        "{'token':'x2'} password = x1 -Dsecret[0]=x3",
        "{'token':'****'} password = **** -Dsecret[0]=****",
    ),
    ("header", "Authorization: Bearer x2", "Authorization: ****"),
    ("PWD", "/home/me", "/home/me"),
    ("page", "https://host:8080/a@b?author=me", "https://host:8080/a@b?author=me"),
    ("message", "Invalid token: the key=1 has passed", "Invalid token: the key=1 has passed"),
]


def test_secrets_are_masked_in_every_format_and_query(tmp_path):
    path = texts(tmp_path, [row[:2] for row in SECRETS], "jdk.InitialSystemProperty")
    sql = "SELECT value FROM InitialSystemProperty"
    assert values("query", sql, path) == [row[2:] for row in SECRETS]
    assert values("query", "--secrets", "show", sql, path) == [row[1:2] for row in SECRETS]
    assert values("query", f"{sql} WHERE value LIKE 'x%'", path) == []
    for form in FORMATS:
        for name in ("all-views", "all-events"):
            assert not re.search(r"x[1-4]", view("--format", form, "--width", "400", name, path))


def test_a_secret_in_the_name_of_a_thread(tmp_path):
    chunk = Chunk()
    chunk.event_type("test.Call", None, START, THREAD)
    chunk.add("test.Call", eventThread=thread("GET h://u:x4@host/"))
    assert values("query", "SELECT eventThread FROM Call", saved(tmp_path, chunk)) == [
        ("GET h://u:****@host/",)
    ]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT 1" + " + 1" * 100 + " FROM Pair", "nested more than 64 deep"),
        ("SELECT * FROM " + "(SELECT * FROM " * 20 + "Pair" + ")" * 20, "nest at most 16 deep"),
        ("SELECT 1 FROM Pair" + " " * 70_000, "longer than 65536 bytes"),
        (
            "SELECT 1 FROM Pair a JOIN Pair b USING (key) JOIN Pair c USING (key)",
            "more than 10000000 rows",
        ),
        ("SELECT valeu FROM Pair", "1:8: test.Pair has no field 'valeu'. Did you mean 'value'?"),
        ("SELECT " + "(" * 40 + "1" + " + 1 + 1)" * 40 + " FROM Pair", "nested more than 64 deep"),
        (
            f"SELECT LEAST(COUNT(*){', 1' * 999}) a FROM Pair ORDER BY LEAST(a{', a' * 999})",
            "20000 terms",
        ),
        (f"SELECT 1 FROM Pair WHERE key LIKE '{'%a' * 200}'", "at most 256 bytes"),
        (
            "SELECT SHARE(COUNT(*)) FILTER (WHERE key = 'k') FROM Pair",
            "can only be used with aggregates",
        ),
        ("SHOW FIELDS Pear", "no event type 'Pear'"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_queries_are_refused(sql, message, tmp_path):
    result = jfrview("query", sql, texts(tmp_path, [("k", "v")] * 300))
    assert result.returncode == 2
    assert message in result.stderr
