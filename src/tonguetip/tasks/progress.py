"""How a long task says how far it has come."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the number of its steps that are done, and their total."""

_Item = TypeVar("_Item")


def reported(
    items: Iterable[_Item], stage: str, total: int, progress: Progress | None
) -> Iterator[_Item]:
    """The items, with a report before the first and after each."""
    if progress:
        progress(stage, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        if progress:
            progress(stage, done, total)
