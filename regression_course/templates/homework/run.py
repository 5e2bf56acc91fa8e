"""Install this homework's libraries into .venv, and run it. This needs only Python and pip.

python run.py start               open the homework in JupyterLab
python run.py check NAME.ipynb    run a notebook afresh, and show its points
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    root = Path(__file__).resolve().parent
    sys.path.insert(0, str(root / "course-package"))
    from regression_course.launcher import run_in_handout

    sys.exit(run_in_handout(root, sys.argv[1:]) if sys.argv[1:] else __doc__)
