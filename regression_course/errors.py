"""The one error that the command line reports as a message and not as a traceback."""


class CourseError(Exception):
    """Something that the user can put right. The message says what, where and how."""
