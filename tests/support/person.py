"""Run `offlocal` in a subprocess as a person would, even when the suite runs under a coding client."""

import sys

from offlocal.auth import client_detection
from offlocal.cli.main import main

PERSON_CLI = [sys.executable, "-P", __file__]

if __name__ == "__main__":
    client_detection.detect_coding_client = lambda: None
    main()
