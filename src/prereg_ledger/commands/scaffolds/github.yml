name: prereg

on:
  push:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install "${SOURCE:?Set the variable PREREG_SOURCE to git+URL of prereg-ledger}"
        env:
          SOURCE: @SOURCE@
      - if: github.event_name == 'pull_request'
        run: prereg verify --format github --base "$BASE"
        env:
          BASE: origin/${{ github.base_ref }}
      - if: github.event_name != 'pull_request'
        # After a force push the old tip is on no branch, so it is fetched by its id.
        run: |
          git fetch --quiet origin "$BEFORE" || true
          prereg verify --format github --trusted "$BEFORE"
        env:
          BEFORE: ${{ github.event.before || github.event.merge_group.base_sha }}
