# Recomputes the notes, fails if a check or a committed figure disagrees, and uploads the PDFs.
#
# Under Settings > Secrets and variables > Actions > Variables, set
#   COMPANION_GIT_URL   the git repository that you installed companion from
#   COMPANION_GIT_REV   the commit that you installed (optional, but another version may draw figures differently)
#   COMPANION_PAGES     true, to put the student edition on the web (optional); also choose "GitHub Actions" as the
#                       source under Settings > Pages
name: Notes

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      - name: Install companion
        env:
          GIT_URL: ${{ vars.COMPANION_GIT_URL }}
          GIT_REV: ${{ vars.COMPANION_GIT_REV }}
        run: |
          if [ -z "$GIT_URL" ]; then
            echo "::error::Set the repository variable COMPANION_GIT_URL to the git URL of companion, under Settings > Secrets and variables > Actions > Variables."
            exit 1
          fi
          rustup update stable
          cargo +stable install --locked --git "$GIT_URL" ${GIT_REV:+--rev "$GIT_REV"} companion

      - name: Install typst
        run: companion setup

      - if: hashFiles('requirements.txt') != ''
        uses: actions/setup-python@v5
        with:
          python-version: "3.x"

      - name: Install Python packages
        if: hashFiles('requirements.txt') != ''
        run: python3 -m pip install -r requirements.txt

      - name: Check that the committed figures and numbers are up to date
        run: companion build --locked

      - name: Build both editions
        run: companion build --edition student

      # Anyone who can read the repository can download these, solutions included.
      - uses: actions/upload-artifact@v4
        with:
          name: notes
          path: |
            report/**/*.pdf
            !report/**/site/**
          if-no-files-found: error

      - name: Build the site
        if: vars.COMPANION_PAGES == 'true'
        run: companion build --edition student --format site

      - if: vars.COMPANION_PAGES == 'true'
        uses: actions/upload-pages-artifact@v3
        with:
          path: report/student/site

  deploy:
    needs: build
    if: vars.COMPANION_PAGES == 'true' && github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
