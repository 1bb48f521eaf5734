"""Whether our table and the JDK's say the same, given the faults that docs/differences.md lists."""

from collections.abc import Callable

from harness.tables import rows_of, with_ties_sorted

Agreement = Callable[[str, str], bool]


def same_hot_methods(ours: str, theirs: str) -> bool:
    tables = [with_ties_sorted(text, "Samples", 25) for text in (ours, theirs)]
    return bool(rows_of(ours)) and tables[0] == tables[1]


def same_cells(*headings: str) -> Agreement:
    """In any order of rows."""

    def agree(ours: str, theirs: str) -> bool:
        cells = [
            sorted([row[heading] for heading in headings] for row in rows_of(text))
            for text in (ours, theirs)
        ]
        return bool(cells[0]) and cells[0] == cells[1]

    return agree


def nearly_same_shares(heading: str) -> Agreement:
    """Those of the top three methods, to a percentage point."""

    def agree(ours: str, theirs: str) -> bool:
        shares = [
            {row["Method"]: float(row[heading].rstrip("%")) for row in rows_of(text)}
            for text in (ours, theirs)
        ]
        top = list(shares[0])[:3]
        return bool(top) and all(abs(shares[0][one] - shares[1].get(one, 0)) < 1 for one in top)

    return agree


def same_report(ours: str, theirs: str) -> bool:
    """For all-views: four of its tables. The tests compare all."""
    tables = {
        "Java Methods that Execute the Most": same_cells("Samples", "Percent"),
        "Garbage Collections": same_cells("GC ID", "Heap After GC", "Longest Pause"),
        "Socket Reads by Host": same_cells("Host", "Reads", "Total Read"),
        "Contention by Lock Class": same_cells("Count", "Max."),
    }
    return all(
        agree(ours.partition(title)[2], theirs.partition(title)[2])
        for title, agree in tables.items()
    )
