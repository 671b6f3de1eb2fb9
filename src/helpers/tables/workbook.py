"""The sheets of an Excel workbook, as text."""

import datetime
import io
import re
import warnings
import zipfile
from dataclasses import dataclass
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from helpers.errors import UserError
from helpers.tables.text import check_size, mend_surrogates


@dataclass
class Sheet:
    name: str
    rows: list[list[str]]  # from row 1, all equally long
    unresolved: list[str]  # the addresses of formulas with no result, which are read as typed


def read_sheets(source: str, data: bytes) -> list[Sheet]:
    """The visible sheets that hold anything."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(f"{source}, once unpacked,", sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            # openpyxl gives either the formulas or their stored results.
            shown, typed = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results).worksheets
                for results in (True, False)
            )
            sheets = [_read(*views) for views in zip(shown, typed, strict=True) if views[0].sheet_state == "visible"]
    except UserError:
        raise
    except Exception:  # a damaged workbook fails in zipfile, zlib, the XML parser or openpyxl, each in its own way
        raise UserError(f"{source} is damaged, or not an .xlsx workbook. Save it again as .xlsx or CSV.") from None
    return [sheet for sheet in sheets if sheet.rows]


def _read(shown: Any, typed: Any) -> Sheet:
    for view in shown, typed:
        view.reset_dimensions()  # some programs state too small a size, and openpyxl would stop there
    rows, unresolved = [], []
    for results, formulas in zip(shown.iter_rows(), typed.iter_rows(), strict=True):
        row = []
        for result, formula in zip(results, formulas, strict=True):
            # A comment that starts with = is often saved as a formula, which has no result or an error for one.
            failed = result.data_type == "e" or (result.value is None and result.data_type != "str")
            if failed and formula.data_type == "f":
                unresolved.append(formula.coordinate)
                row.append(getattr(formula.value, "text", None) or _text(formula))
            else:
                row.append(_text(result))
        while row and not row[-1].strip():
            row.pop()
        rows.append(row)
    while rows and not rows[-1]:
        rows.pop()
    width = max(map(len, rows), default=0)
    return Sheet(shown.title, [row + [""] * (width - len(row)) for row in rows], unresolved)


def _text(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case str(text):
            return mend_surrogates(unescape(text)).replace("\r\n", "\n")
        case bool(flag):
            return str(flag).upper()
        case int(number) | float(number):
            text = str(number) if isinstance(number, int) else f"{number:.15g}"  # the digits that Excel shows
            return text.zfill(len(cell.number_format)) if re.fullmatch("0+", cell.number_format) else text
        case datetime.datetime() as moment if moment.time() == datetime.time.min:
            return str(moment.date())
        case other:
            return str(other)
