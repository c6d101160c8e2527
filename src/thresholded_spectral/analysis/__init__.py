"""From one row a repetition to curves, exponents and verdicts; and the regression check."""
