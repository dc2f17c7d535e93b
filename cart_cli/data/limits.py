"""The largest input that is read. docs/input.md states these."""

ROW_BYTES = 64 << 20
COLUMNS = 100_000
CLASSES = 1_000
LEVELS = 100_000
LABEL_LENGTH = 10_000
