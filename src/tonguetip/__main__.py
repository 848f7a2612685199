"""``python -m tonguetip``."""

from tonguetip.cli import main

if __name__ == "__main__":
    main()
