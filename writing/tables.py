"""The shape of the tables in a draft's flat list of sentences."""

from collections.abc import Collection

from writing.draft import Draft, Sentence

Table = list[list[Sentence]]
"""The header, then the rows. Each row begins with its label."""


def tables_in(draft: Draft) -> list[Table]:
    tables: list[Table] = []
    for block in draft.blocks():
        if block[0].role == "column":
            tables.append([block])
        elif block[0].role == "row" and tables:
            tables[-1].append(block)
    return tables


def belonging_to(draft: Draft, ids: Collection[str]) -> set[str]:
    """The ids, and what cannot stand without them: a label's row, a header's column, an emptied table."""
    found = set(ids)
    for table in tables_in(draft):
        header, *rows = table
        columns = {index for index, sentence in enumerate(header) if sentence.id in ids}
        gone = [row[0].id in ids for row in rows]
        whole = (
            0 in columns or (bool(columns) and len(columns) == len(header) - 1) or (any(gone) and all(gone))
        )
        for row, row_is_gone in zip(table, [False, *gone], strict=True):
            found.update(s.id for index, s in enumerate(row) if whole or row_is_gone or index in columns)
    return found


def headers_of(draft: Draft, cell: Sentence) -> tuple[str, str]:
    """The label of a cell's row, and the header of its column."""
    for header, *rows in tables_in(draft):
        for row in rows:
            for index, other in enumerate(row):
                if other.id == cell.id:
                    return row[0].text, header[index].text if index < len(header) else ""
    return "", ""
