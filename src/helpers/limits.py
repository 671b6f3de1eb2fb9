"""How much input is accepted. Each limit lies far above real use, and stops a wrong file before it fills the memory."""

MAX_COMMENT_CHARACTERS = 100_000
MAX_FILE_BYTES = 200_000_000  # also for standard input, and for a workbook once unpacked
