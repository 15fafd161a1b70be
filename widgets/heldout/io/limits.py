"""Size limits. Each is checked before the memory is allocated."""

from dataclasses import dataclass

MAX_MEGABYTES = 250
MAX_COLUMNS = 10_000


@dataclass(frozen=True)
class Limits:
    """Resource limits derived from the maximum file size. ``hint`` ends each error message."""

    megabytes: int = MAX_MEGABYTES
    hint: str = ""

    @property
    def max_bytes(self) -> int:
        return self.megabytes * 1_000_000

    @property
    def max_cells(self) -> int:
        return self.max_bytes // 5

    def check_size(self, size: int, subject: str = "The file has", factor: int = 1) -> None:
        if size > factor * self.max_bytes:
            raise ValueError(
                f"{subject} {-(-size // 1_000_000):,} MB, and the limit is "
                f"{factor * self.megabytes} MB. Save a sample of its rows as CSV.{self.hint}"
            )

    def check_cells(self, row_count: int, column_count: int, max_cells: int | None = None) -> None:
        max_cells = self.max_cells if max_cells is None else max_cells
        if column_count > MAX_COLUMNS or row_count * column_count > max_cells:
            raise ValueError(
                f"The table spans {row_count:,} rows and {column_count:,} columns. The limits are "
                f"{max_cells:,} cells and {MAX_COLUMNS:,} columns. Delete unused cells, or save a "
                f"sample of the rows.{self.hint}"
            )


DEFAULT_LIMITS = Limits()
