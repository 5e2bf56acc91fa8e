"""The gradebook as HTML: feedback, the class's page, and the parts that `course mark` shares."""
