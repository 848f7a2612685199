"""The English front end."""

from tonguetip.text.english.words import read_words

__all__ = ["read_words"]
