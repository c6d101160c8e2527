"""Equation (6): filters, the soft threshold and empirical features."""
