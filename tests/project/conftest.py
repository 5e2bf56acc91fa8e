"""One JupyterLab, started as a student starts it, and one browser page on a small laptop."""

import os
import socket
import subprocess
import sys
import sysconfig
import time
import urllib.request

import pytest
from playwright.sync_api import expect

TOKEN = "a-test"
SLOW = 120_000  # ms


class Lab:
    def __init__(self, home):
        self.home, self.folder = home, home / "my-course"

    def start(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.address = f"http://127.0.0.1:{port}"
        self.first_page = f"{self.address}/?token={TOKEN}"
        command = [sys.executable, "-m", "regression_course", "start", "--no-browser"]
        command += ["--allow-root", "--ip=127.0.0.1", f"--port={port}"]
        command += [f"--IdentityProvider.token={TOKEN}", "--LabApp.expose_app_in_browser=True"]
        path = [folder for folder in os.get_exec_path() if folder != sysconfig.get_path("scripts")]
        user = {"PATH": os.pathsep.join(path), "JUPYTER_CONFIG_DIR": str(self.home / "settings")}
        with (self.home / "log.txt").open("ab") as log:
            self.server = subprocess.Popen(
                command, cwd=self.home, env=os.environ | user, stdout=log, stderr=log
            )
        for _ in range(600):
            with socket.socket() as knock:
                if knock.connect_ex(("127.0.0.1", port)) == 0 or self.server.poll() is not None:
                    return
            time.sleep(0.2)

    def stop(self):
        try:
            shutdown = f"{self.address}/api/shutdown?token={TOKEN}"
            urllib.request.urlopen(shutdown, data=b"", timeout=60)
            self.server.wait(60)
        finally:
            self.server.kill()


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("student"))
    lab.start()
    yield lab
    lab.stop()


@pytest.fixture(scope="module")
def page(chromium, lab):
    screen = chromium.new_context(viewport={"width": 1366, "height": 768})
    screen.set_default_timeout(SLOW)
    expect.set_options(timeout=SLOW)
    page = screen.new_page()
    page.goto(lab.first_page)
    expect(page.locator("#course-progress h2")).to_be_visible()
    yield page
    screen.close()
