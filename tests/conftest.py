import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("ci", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("ci")


@pytest.fixture(scope="session")
def reference_data():
    folder = os.environ.get("REFERENCE_DATA")
    if not folder:
        pytest.skip("REFERENCE_DATA does not name a folder with the NIST and SDSS files")
    return Path(folder)


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which("chromium") or playwright.chromium.executable_path
        if not Path(program).exists() and not os.environ.get("CI"):
            pytest.skip("needs Chromium: put it on PATH, or run `playwright install chromium`")
        with playwright.chromium.launch(executable_path=program) as browser:
            yield browser
