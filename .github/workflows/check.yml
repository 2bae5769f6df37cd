name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11" }
          - { os: ubuntu-latest, python: "3.13" }
          - { os: macos-latest, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # The tests run Claude Code in a network namespace, which Ubuntu denies to ordinary users. macOS has none.
      - name: Require the tests that drive Claude Code
        if: runner.os == 'Linux'
        run: |
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
          echo CTXROUTE_TEST_REQUIRE_CLAUDE=1 >> "$GITHUB_ENV"
      - run: scripts/check

  oldest-python:
    # A fixed image, since setup-python builds old releases only for the images of their time.
    runs-on: ubuntu-22.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11.0"
      - run: PYTHON=$(command -v python) scripts/check-oldest
