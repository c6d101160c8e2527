"""The names of the built-in tunings, apart from the config's model so that a figure loads quickly."""

PAPER, SHARP, CALIBRATED, UNTHRESHOLDED = NAMED_TUNINGS = ("paper", "sharp", "calibrated", "unthresholded")
