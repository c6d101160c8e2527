"""One module a figure. Each defines `FIGURE`, and has a line in `catalogue.py`."""
