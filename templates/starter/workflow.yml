# Recomputes the notes, fails if a check or a committed figure disagrees, and uploads the PDFs.
#
# Under Settings > Secrets and variables > Actions > Variables, set one of
#   COMPANION_WHEEL_URL  the address of companion's wheel for Linux on x86_64; nothing is then compiled
#   COMPANION_GIT_URL    the git repository that you installed companion from; each commit is compiled once, and cached
# and, if you like,
#   COMPANION_GIT_REV    the commit that you installed, since another version may draw figures differently
#   COMPANION_PAGES      true, to put the student edition on the web; also choose "GitHub Actions" as the source under
#                        Settings > Pages
name: Notes

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    env:
      WHEEL_URL: ${{ vars.COMPANION_WHEEL_URL }}
      GIT_URL: ${{ vars.COMPANION_GIT_URL }}
      GIT_REV: ${{ vars.COMPANION_GIT_REV }}
    steps:
      - uses: actions/checkout@v7

      # A branch moves, so the caches are named after the commit that it is at.
      - name: Choose the version of companion
        id: version
        run: |
          if [ -n "$WHEEL_URL" ]; then
            id=wheel-$(echo "$WHEEL_URL" | cksum | cut -d ' ' -f 1)
          elif [ -n "$GIT_URL" ]; then
            git clone --quiet --mirror --filter=tree:0 "$GIT_URL" "$RUNNER_TEMP/companion.git"
            if ! id=$(git -C "$RUNNER_TEMP/companion.git" rev-parse --quiet --verify "${GIT_REV:-HEAD}^{commit}"); then
              echo "::error::COMPANION_GIT_REV is $GIT_REV, which is no commit, tag or branch of that repository."
              exit 1
            fi
          else
            echo "::error::Set the repository variable COMPANION_WHEEL_URL or COMPANION_GIT_URL," \
              "under Settings > Secrets and variables > Actions > Variables."
            exit 1
          fi
          echo "id=$id" >> "$GITHUB_OUTPUT"

      - name: Restore typst, and companion if it was compiled
        id: tools
        uses: actions/cache/restore@v6
        with:
          path: |
            ~/.cache/companion
            ~/compiled
          key: companion-${{ runner.os }}-${{ runner.arch }}-${{ steps.version.outputs.id }}

      # Only companion goes on PATH, and not the Python beside it.
      - name: Install companion from its wheel
        if: env.WHEEL_URL != ''
        run: |
          python3 -m venv "$RUNNER_TEMP/wheel"
          "$RUNNER_TEMP/wheel/bin/pip" install --no-index "$WHEEL_URL"
          install -D "$RUNNER_TEMP/wheel/bin/companion" "$RUNNER_TEMP/bin/companion"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"

      - name: Install companion from its source
        if: env.WHEEL_URL == ''
        env:
          COMMIT: ${{ steps.version.outputs.id }}
        run: |
          if [ ! -x ~/compiled/bin/companion ]; then
            rustup update stable
            cargo +stable install --locked --root ~/compiled --git "$GIT_URL" --rev "$COMMIT" companion
          fi
          echo ~/compiled/bin >> "$GITHUB_PATH"

      - name: Install typst
        run: companion setup

      # Saved now, since a job that fails a check saves nothing at its end.
      - if: steps.tools.outputs.cache-hit != 'true'
        uses: actions/cache/save@v6
        with:
          path: |
            ~/.cache/companion
            ~/compiled
          key: ${{ steps.tools.outputs.cache-primary-key }}

      - if: hashFiles('requirements.txt') != ''
        uses: actions/setup-python@v7
        with:
          python-version: "3.x"
          cache: pip

      - name: Install Python packages
        if: hashFiles('requirements.txt') != ''
        run: python3 -m pip install -r requirements.txt

      - name: Check that the committed figures and numbers are up to date
        run: companion build --locked

      - name: Build both editions
        run: companion build --edition student

      # Anyone who can read the repository can download these, solutions included.
      - uses: actions/upload-artifact@v7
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
        uses: actions/upload-pages-artifact@v5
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
        uses: actions/deploy-pages@v5
