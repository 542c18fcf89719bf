"""Whatever follows from a `TopicFit`, for any family."""

TINY = 1e-30  # Keeps a divisor, or the argument of a logarithm, above zero.
