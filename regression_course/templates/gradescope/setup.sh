#!/usr/bin/env bash
# Gradescope's images may have an older Python than the course needs, so uv fetches one.
set -euo pipefail
apt-get update
apt-get install -y python3-pip
python3 -m pip install --target /opt/uv uv
export UV_PYTHON_INSTALL_DIR=/opt/python
/opt/uv/bin/uv venv --python 3.13 /opt/course
/opt/uv/bin/uv pip install --python /opt/course --compile-bytecode /autograder/source/course-package
