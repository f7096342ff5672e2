import os

import requests


def is_up():
    """The scheduler runs this once for each service, with another TARGET_URL."""
    return requests.get(f"{os.environ['TARGET_URL']}/health", timeout=2).ok
