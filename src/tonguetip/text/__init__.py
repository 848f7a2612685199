"""From a prompt to words to pronunciations."""

from tonguetip.text.lexicon import Lexicon, read_lexicon
from tonguetip.text.prompt import Prompt, PromptWord, Pronunciation, Spoken
from tonguetip.text.reading import (
    MissingWordsError,
    language_of_references,
    looks_like_reference,
    main_language,
    read_prompt,
    read_verses,
    read_with_lexicon,
)

__all__ = [
    "Lexicon",
    "MissingWordsError",
    "Prompt",
    "PromptWord",
    "Pronunciation",
    "Spoken",
    "language_of_references",
    "looks_like_reference",
    "main_language",
    "read_lexicon",
    "read_prompt",
    "read_verses",
    "read_with_lexicon",
]
