name: Grade

on:
  workflow_dispatch:
    inputs:
      path:
        description: What to grade, such as submissions/hw03.zip
        default: submissions

permissions:
  contents: read

jobs:
  grade:
    # The results name students, and the repository holds the answers.
    if: github.event.repository.private
    runs-on: ubuntu-latest
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install
        run: |
          pip install ./course-package
          course libraries | xargs --no-run-if-empty pip install
      - name: Grade
        env:
          SUBMISSIONS: ${{ inputs.path }}
        # A fixed seed gives late work the same inputs as the rest. Students cannot see this file.
        run: |
          shopt -s nullglob
          rosters=()
          for file in roster*.csv roster*.xlsx; do rosters+=(--roster "$file"); done
          course grade "${SUBMISSIONS:-submissions}" --out grades --seed SEED "${rosters[@]}"
          # Under this name, unpacking it cannot overwrite the gradebook that has your marks.
          mv grades/gradebook.sqlite grades/graded.sqlite
      - uses: actions/upload-artifact@v7
        with:
          name: graded-${{ github.run_number }}
          path: |
            grades
            !grades/marks*
