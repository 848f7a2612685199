"""Reading phone symbols as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

STRESS_MARKS = {"ˈ": 1, "'": 1, "\N{RIGHT SINGLE QUOTATION MARK}": 1, "ˌ": 2}
_SYMBOL = re.compile(f"^([{''.join(STRESS_MARKS)}])?(.*?)([012])?$", re.DOTALL)
_TYPOGRAPHY = str.maketrans(
    {
        "\N{COMBINING DOUBLE INVERTED BREVE}": None,
        "\N{COMBINING DOUBLE BREVE BELOW}": None,
        "\N{COMBINING INVERTED BREVE BELOW}": None,
        "\N{ZERO WIDTH JOINER}": None,
        ":": "ː",
    }
)


class Symbols:
    """The spellings of one language's phones: IPA, its variants, and an ASCII alphabet."""

    def __init__(
        self,
        phones: Iterable[str],
        spellings: Mapping[str, Iterable[str]],
        ascii_symbols: Mapping[str, str],
    ) -> None:
        self._ipa = {
            _bare(spelling): phone
            for phone in phones
            for spelling in (phone, *spellings.get(phone, ()))
        }
        self._ascii = ascii_symbols

    def read(self, symbol: str) -> tuple[str, int | None] | None:
        """The phone and stress that a symbol stands for, or None if it is unknown."""
        mark, body, digit = _SYMBOL.findall(_bare(symbol))[0]
        phone = (
            self._ipa.get(body)
            or self._ascii.get(body.upper() + digit)
            or self._ascii.get(body.upper())
        )
        return (phone, int(digit) if digit else STRESS_MARKS.get(mark)) if phone else None


def _bare(symbol: str) -> str:
    """The symbol without tie bars and the like, which never tell two phones apart."""
    return unicodedata.normalize("NFD", symbol.strip()).translate(_TYPOGRAPHY)
