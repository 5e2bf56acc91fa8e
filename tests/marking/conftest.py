"""A gradebook that is filled directly, its server, and a browser."""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.gradebook.conftest import book, term  # noqa: F401


class Server:
    """`course mark`, started as a lecturer starts it."""

    def __init__(self, runtime):
        self.runtime, self.process = runtime, None

    def start(self, folder):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "regression_course", "mark", str(folder), "--no-browser"],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"JUPYTER_RUNTIME_DIR": str(self.runtime)},
        )
        self.address = self.process.stdout.readline().split()[-1]
        return self.address

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None


@pytest.fixture
def server(tmp_path):
    started = Server(tmp_path / "runtime")
    yield started
    started.kill()


@pytest.fixture
def new_tab(chromium):
    """A script that fails, or a request to anywhere but the server, fails the test."""
    context, faults = chromium.new_context(viewport={"width": 1366, "height": 768}), []
    context.set_default_timeout(45_000)
    expect.set_options(timeout=30_000)
    context.on("weberror", lambda failure: faults.append(failure.error))
    context.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))

    def open_at(address):
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        return page

    yield open_at
    context.close()
    assert faults == []
