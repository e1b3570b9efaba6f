# Makes a wheel and an archive for each platform, and attaches them to the tag's release. Nothing goes to PyPI.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: companion-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7

      - name: Check that the tag is the crate's version
        run: |
          version=$(grep -m 1 '^version = ' Cargo.toml | cut -d '"' -f 2)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml has version $version."
            exit 1
          fi

      - id: maturin
        run: echo "version=v$(grep -o 'maturin==[0-9.]*' pyproject.toml | cut -d = -f 3)" >> "$GITHUB_OUTPUT"

      # On Linux this builds in a container with glibc 2.28, so that the binary runs on older systems too.
      - uses: PyO3/maturin-action@v1
        with:
          maturin-version: ${{ steps.maturin.outputs.version }}
          rust-toolchain: 1.95.0
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out wheels

      - name: Install the wheel, and build a starter project's pages
        run: |
          python3 -m venv "$RUNNER_TEMP/wheel"
          "$RUNNER_TEMP/wheel/bin/pip" install --no-index wheels/*.whl
          "$RUNNER_TEMP/wheel/bin/companion" new "$RUNNER_TEMP/notes"
          "$RUNNER_TEMP/wheel/bin/companion" -C "$RUNNER_TEMP/notes" build --format html

      - name: Pack the same binary as an archive
        run: |
          mkdir dist "$NAME"
          cp "$RUNNER_TEMP/wheel/bin/companion" README.md LICENSE-* "$NAME"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
          cp wheels/*.whl dist

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  attach:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true

      - name: Attach the files to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum companion* > SHA256SUMS
          if gh release view "$GITHUB_REF_NAME" > /dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" --clobber companion* SHA256SUMS
          else
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes companion* SHA256SUMS
          fi
