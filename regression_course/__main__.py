"""`python -m regression_course`, for where `course` is not on the path."""

from regression_course.cli import app

if __name__ == "__main__":
    app()
