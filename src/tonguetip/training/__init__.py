"""Training the neural models. This is the only package that imports torch."""
