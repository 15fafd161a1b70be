"""The nouns that a scenario uses for its rows, groups and classes."""

from dataclasses import dataclass

from ....scene import count


@dataclass(frozen=True)
class DisplayLabels:
    """Display strings for one data set. The defaults suit user data.

    Attributes
    ----------
    highlighted_class, other_classes : str
        Phrases that follow ``rows``, such as "who left" and "who stayed".
    class_names : tuple of str
        The name of each class code; empty to use the labels in ``y``.
    new_data : str
        The data on which a built-in scenario scores its final model.
    """

    row: str = "row"
    rows: str = "rows"
    group: str = "group"
    groups: str = "groups"
    time: str = "time"
    target: str = "the target"
    highlighted_class: str = "of the marked class"
    other_classes: str = ""
    class_names: tuple[str, ...] = ()
    new_data: str = ""

    def format_row_count(self, row_count: int) -> str:
        return count(row_count, self.row, self.rows)

    def format_group_count(self, group_count: int) -> str:
        return count(group_count, self.group, self.groups)

    def format_strategy(self, strategy: str) -> str:
        return {
            "group": f"By {self.group}",
            "stratified_group": f"By {self.group}, stratified",
            "time": "By time",
            "group_time": f"By {self.group} and time",
            "custom": "Your splitter",
        }.get(strategy, strategy.capitalize())
