"""The one place where a file becomes text or a table, however a spreadsheet or an editor saved it, and back."""

from helpers.tables.delimited import read_table
from helpers.tables.text import read_text

__all__ = ["read_table", "read_text"]
