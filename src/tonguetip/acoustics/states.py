"""The one owner of phone and state numbers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tonguetip.errors import TextError

PER_PHONE = 3
SILENCE = 0
BLANK = 0


@dataclass(frozen=True)
class States:
    """Numbers a language's phones from 1, leaving 0 for silence or CTC's blank.

    Column 0 of a log-likelihood matrix is silence; each phone's ``PER_PHONE`` states follow.
    """

    phones: tuple[str, ...]

    @property
    def count(self) -> int:
        """Number of columns."""
        return 1 + PER_PHONE * len(self.phones)

    def number(self, phone: str) -> int:
        """A phone's number."""
        try:
            return self._numbers[phone]
        except KeyError:
            raise TextError(f"the phone '{phone}' is not in this model") from None

    def phone(self, number: int) -> str:
        """The phone that has a number."""
        return self.phones[number - 1]

    def columns(self, phone: str) -> range:
        """A phone's states, in order."""
        last = self.number(phone) * PER_PHONE
        return range(last - PER_PHONE + 1, last + 1)

    @cached_property
    def owners(self) -> np.ndarray:
        """(columns,) the number of the phone that each column belongs to."""
        return (np.arange(self.count) + PER_PHONE - 1) // PER_PHONE

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {phone: number for number, phone in enumerate(self.phones, 1)}
