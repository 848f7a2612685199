"""The public functions, and running them over a corpus."""
