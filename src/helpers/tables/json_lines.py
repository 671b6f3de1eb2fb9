"""JSON Lines: an object, or just a string, on each line."""

import json
from typing import Any

from helpers.errors import UserError
from helpers.tables.table import Table
from helpers.tables.text import mend_surrogates

REMEDY = 'Put one whole object, such as {"comment": "..."}, on each line; `jq -c \'.[]\'` does that to a JSON array.'


def read_json_lines(source: str, lines: list[str]) -> Table:
    records = {line: _parse(f"{source}, line {line}", text) for line, text in enumerate(lines, 1) if text.strip()}
    columns = list(dict.fromkeys(name for record in records.values() for name in record))
    if not columns:
        raise UserError(f"{source} has only empty objects. {REMEDY}")
    return Table(source, columns, {line: [record.get(name) for name in columns] for line, record in records.items()})


def _parse(where: str, text: str) -> dict[str, Any]:
    try:
        # Python writes NaN for a missing value, and people leave tabs unescaped.
        value = json.loads(text, parse_constant=lambda _: None, strict=False)
        if "\\ud" in text.lower():
            value = json.loads(mend_surrogates(json.dumps(value, ensure_ascii=False)))
    except (ValueError, RecursionError) as error:
        reason = error.msg if isinstance(error, json.JSONDecodeError) else "a value is too long or too deep"
        raise UserError(f"{where}: this is not JSON ({reason}). {REMEDY}") from None
    if isinstance(value, list):
        raise UserError(f"{where}: this is a JSON array. {REMEDY}")
    return value if isinstance(value, dict) else {"comment": value}
