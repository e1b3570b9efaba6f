name: Report

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  report:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup override set 1.95.0
      - uses: Swatinem/rust-cache@v2
      - uses: actions/cache@v6
        with:
          path: ~/.cache/companion
          key: typst-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('src/pdf/install/release.rs') }}
      - run: make typst
      - name: Check that the committed figures and numbers are current
        run: target/release/companion build --locked
      - name: Regenerate the report
        run: SOURCE_DATE_EPOCH="$(git log -1 --format=%ct)" target/release/companion build --edition student
      - uses: actions/upload-artifact@v7
        with:
          name: notes
          path: |
            report/**/*.pdf
            !report/**/site/**
          if-no-files-found: error
