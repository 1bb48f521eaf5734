"""Reading and comparing the text tables of jfrview and the JDK."""

import itertools
import re


def rows_of(text: str) -> list[dict[str, str]]:
    """The rows of the first table in `text`, by heading. Empty if it has none."""
    lines = text.split("\n")
    rule = next((i for i, line in enumerate(lines) if re.fullmatch(r"-+( -+)*", line)), None)
    if rule is None:
        return []
    spans = [dashes.span() for dashes in re.finditer("-+", lines[rule])]

    def cells(line: str) -> list[str]:
        return [line[start:end].strip() for start, end in spans]

    headings = cells(lines[rule - 1])
    body = itertools.takewhile(bool, lines[rule + 1 :])
    return [dict(zip(headings, cells(line), strict=True)) for line in body]


def with_ties_sorted(text: str, sorted_by: str, limit: int | None = None) -> list[str]:
    """The lines of a table, in a form that does not depend on the order of tied rows. Where a limit
    may have cut through a tie, any of its rows could be there, so only their value is kept."""
    lines = text.split("\n")
    rows = rows_of(text)
    if not rows:
        return lines
    first = next(i for i, line in enumerate(lines) if line.startswith("-")) + 1
    body = zip(rows, lines[first:], strict=False)
    result = lines[:first]
    for value, tie in itertools.groupby(body, lambda pair: pair[0][sorted_by]):
        tied = sorted(line for _, line in tie)
        is_cut = len(rows) == limit and len(result) + len(tied) == first + len(rows)
        result += [value] * len(tied) if is_cut else tied
    return result + lines[first + len(rows) :]
