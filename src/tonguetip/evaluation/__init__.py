"""Figures of merit on labelled corpora."""
