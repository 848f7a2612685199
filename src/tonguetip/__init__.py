"""tonguetip hears how something was said."""
