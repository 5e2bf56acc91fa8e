"""A name that loads lazily must not depend on what was loaded before it."""

import inspect
import os
import subprocess
import sys

import pytest

import helpers

# Each name is imported in a fork of an interpreter that has the libraries, but nothing of helpers.
IMPORT_EACH = """
import os, sys
import ipywidgets, matplotlib.pyplot, pandas, scipy.interpolate, scipy.optimize, scipy.stats

package, *names = sys.argv[1:]
for name in names:
    if os.fork() == 0:
        try:
            exec(f"from {package} import {name} as value")
            is_module = isinstance(value, type(os))
            assert is_module == (name in ("explore", "kernels", "plots")), "hidden by a module"
        except Exception as error:
            print(name, repr(error), flush=True)
        os._exit(0)
    assert os.wait()[1] == 0, name
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    "package", [helpers, helpers.plots, helpers.explore], ids=lambda p: p.__name__
)
def test_each_public_name_can_be_the_first_import(package):
    command = [sys.executable, "-c", IMPORT_EACH, package.__name__, *package.__all__]
    assert package.__all__
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == ""


@pytest.mark.parametrize("name", ["fit_gp", "GaussianProcess", "pca", "pca_from_covariance"])
def test_signatures_are_readable(name):
    assert len(str(inspect.signature(getattr(helpers, name)))) < 250
