"""Build the manual and the lessons as a site that needs no network: `python run.py site`."""

import logging
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from docutils import nodes
from math_core import LatexToMathML

from regression_course import lessons
from regression_course.publishing.assets import STATIC
from regression_course.publishing.frames import CACHE, FRAMES
from regression_course.publishing.site import lesson_page

DOCS = Path(__file__).parent
LATEX = LatexToMathML(allow_unreliable_rendering=True)  # an unknown command is an error

project = html_title = "regression-course"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_show_copyright = html_show_sourcelink = html_copy_source = False
html_math_renderer = "mathml"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
default_role = "code"
napoleon_use_rtype = False
html_css_files = ["maths.css", "slider.css", "site.css"]
html_js_files = [("slider.js", {"defer": "defer"})]
FONT = ["vendor/noto-sans-math.woff2", "vendor/LICENSE-noto.txt"]
html_static_path = [str(STATIC / name) for name in [*html_css_files, "slider.js", *FONT]]


def write_lessons(app: Any) -> None:
    def write(path: Path) -> None:
        frames = app.config.slider_frames if fnmatch(path.stem, app.config.slider_lessons) else 0
        store = Path(app.config.slider_cache)
        page = lesson_page(path, Path(app.outdir, "lessons"), store=store, frames=frames)
        lessons.write_notebook(DOCS / "lessons" / path.name, page)

    logging.getLogger("traitlets").setLevel(logging.WARNING)  # or each kernel announces itself
    shutil.rmtree(DOCS / "lessons", ignore_errors=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(write, lessons.lesson_paths(DOCS.parent / "solutions")))


def write_mathml(writer: Any, node: nodes.Element) -> None:
    """Browsers draw MathML themselves, where MathJax would be fetched from the web."""
    is_block = isinstance(node, nodes.math_block)
    latex = re.sub(r"\\big[lr]?\b", "", node.astext())  # Chromium misplaces such a bracket
    mathml = LATEX.convert_with_local_state(latex, displaystyle=is_block)
    writer.body.append(f'<div class="formula">{mathml}</div>' if is_block else mathml)
    raise nodes.SkipNode


def setup(app: Any) -> None:
    # For a quick build: sphinx-build -D slider_lessons="02*" -D slider_frames=10
    app.add_config_value("slider_lessons", "*", "env")
    app.add_config_value("slider_frames", FRAMES, "env")
    app.add_config_value("slider_cache", str(DOCS.parent / CACHE), "env")
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
    app.connect("builder-inited", write_lessons)
