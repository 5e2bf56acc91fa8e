"""Start JupyterLab in a student's folder, with the course's extension."""

import os
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from jupyterlab.labapp import LabApp
from tornado import ioloop, web

from regression_course.checking.progress import next_step, saved_progress
from regression_course.lab.exporting import EXPORT_CONFIG

EXTENSIONS = Path(__file__).with_name("extensions")
LAYOUT_FOLDER = ".course-lab"  # the tabs that were open, and the place in each


def serve(folder: Path, options: Sequence[str]) -> None:
    """Run until the student stops it. `options` are JupyterLab's own."""
    folder = folder.resolve()
    layout = folder / LAYOUT_FOLDER
    layout.mkdir(exist_ok=True)
    (layout / ".gitignore").write_text("*\n")
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    server = LabApp.initialize_server(
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.workspaces_dir={layout}",
            f"--LabApp.extra_labextensions_path={EXTENSIONS}",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            *options,
        ]
    )
    settings = server.web_app.settings
    settings.setdefault("page_config_hook", _without_announcements)
    settings["config"].merge(EXPORT_CONFIG)
    route = url_path_join(server.base_url, "course", "progress")
    server.web_app.add_handlers(".*$", [(route, ProgressHandler)])
    _prepare_terminals(server)
    server.start()


class ProgressHandler(APIHandler):
    auth_resource = "contents"

    @web.authenticated
    @authorized
    async def get(self) -> None:
        folder = Path(self.contents_manager.root_dir)
        notebooks = await ioloop.IOLoop.current().run_in_executor(None, saved_progress, folder)
        self.finish(msgspec.json.encode({"notebooks": notebooks, "next": next_step(notebooks)}))


def _prepare_terminals(server: ServerApp) -> None:
    """A terminal inherits our folder and our PATH, unless it is a login shell, which resets it."""
    os.chdir(server.root_dir)
    terminals = server.web_app.settings.get("terminal_manager")
    if terminals and "shell_command" not in server.terminado_settings:
        terminals.shell_command = terminals.shell_command[:1]


def _without_announcements(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """JupyterLab offers its news even where there is no feed. This changes no stored setting."""
    disabled = [*page.get("disabledExtensions", []), "@jupyterlab/apputils-extension:announcements"]
    return page | {"disabledExtensions": disabled}
