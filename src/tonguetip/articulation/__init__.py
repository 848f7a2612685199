"""Recognising articulation features, and the confidence that they give to a phone."""
