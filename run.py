"""Install the course into .venv, and run it. This needs only Python and pip.

python run.py start     open the lessons in JupyterLab (any `course` command works here)
python run.py test      run all the tests (further arguments go to pytest)
python run.py site      build the manual and the lessons as a web site, in site/
"""

import sys
from pathlib import Path

from regression_course.launcher import run_in_course

if __name__ == "__main__":
    root = Path(__file__).resolve().parent
    sys.exit(run_in_course(root, sys.argv[1:]) if sys.argv[1:] else __doc__)
