import sys

from thresholded_spectral.cli import main

sys.exit(main())
