"""The Arabic front end. Importing it loads the phonemizer, which takes a while."""

from tonguetip.text.arabic.words import read_reference, read_words

__all__ = ["read_reference", "read_words"]
