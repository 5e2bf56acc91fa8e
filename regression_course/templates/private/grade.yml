name: Grade

on: workflow_dispatch

permissions:
  contents: read

jobs:
  grade:
    # The results name students, and the repository holds the answers.
    if: github.event.repository.private
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install ./course-package
      # A fixed seed gives late work the same inputs as the rest. Students cannot see this file.
      - run: course grade submissions --out grades --seed SEED $(test -f roster.csv && echo --roster roster.csv)
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: grades
          path: grades
          include-hidden-files: true
