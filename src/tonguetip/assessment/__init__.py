"""Following a reading through its text, and judging each sound."""
