#!/bin/sh
# Installs companion from its wheel, from this repository's last commit and from its packaged crate, and tries each as a
# newcomer would. Needs git, cargo, Python and typst.
#
#   [WHEEL_PROFILE=dev] tests/install.sh [wheel] [git] [crate]
set -eu

repository=$(cd "$(dirname "$0")/.." && pwd)
CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$repository/target}
mkdir -p "$CARGO_TARGET_DIR"
CARGO_TARGET_DIR=$(cd "$CARGO_TARGET_DIR" && pwd)
export CARGO_TARGET_DIR
export COMPANION_TYPST_MIRROR=off

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

fail() {
    echo "tests/install.sh: $1" >&2
    exit 1
}

# Runs a program of the installation $1 with nothing else on PATH, so with no cargo.
alone() (
    PATH=$scratch/$1/bin
    shift
    exec "$@"
)

# Uses the companion that is installed under $scratch/$1.
try_installed() (
    mkdir "$scratch/$1/mes cours d'été"
    cd "$scratch/$1/mes cours d'été"
    # typst may be on the PATH that is about to be hidden.
    found=$("$scratch/$1/bin/companion" setup)
    export TYPST="${found#* is at }"
    alone "$1" companion --version | grep '^companion [0-9]' || fail "$1: --version gives no version"
    alone "$1" companion completions bash >completions.bash
    grep -q serve completions.bash || fail "$1: the completions lack a command"
    alone "$1" companion new notes
    cd notes
    alone "$1" companion build
    for file in .gitignore .github/workflows/notes.yml report/index.html report/notes.pdf; do
        [ -s "$file" ] || fail "$1: there is no $file"
    done
)

# With no --target and no --strip, maturin packs the binary that `cargo build` made, and compiles nothing again.
install_wheel() {
    python3 -m venv "$scratch/maturin"
    "$scratch/maturin/bin/pip" install --quiet "$(grep -o 'maturin==[0-9.]*' pyproject.toml)"
    "$scratch/maturin/bin/maturin" build --profile "${WHEEL_PROFILE:-release}" --out "$scratch/dist"
    python3 -m venv "$scratch/wheel"
    alone wheel pip install --quiet --no-index "$scratch"/dist/*.whl
}

install_git() {
    # A checkout may be shallow or on no branch, and its path may not suit a URL.
    git init --quiet --bare "$scratch/companion.git"
    git -C "$scratch/companion.git" config receive.shallowUpdate true
    git push --quiet --no-verify "$scratch/companion.git" HEAD:refs/heads/main
    cargo install --locked --debug --root "$scratch/git" --git "file://$scratch/companion.git" --branch main companion
}

install_crate() {
    # Installing the crate is its verification.
    cargo package --locked --no-verify --allow-dirty
    crate=companion-$(cargo pkgid | sed 's/.*[#@]//')
    tar -xzmf "$CARGO_TARGET_DIR/package/$crate.crate" -C "$scratch"
    cargo install --locked --debug --root "$scratch/crate" --path "$scratch/$crate"
}

cd "$repository"
[ $# -gt 0 ] || set -- wheel git crate
for way in "$@"; do
    case $way in
        wheel) install_wheel ;;
        git) install_git ;;
        crate) install_crate ;;
        *) fail "$way is not wheel, git or crate" ;;
    esac
    try_installed "$way"
done

echo "These installations work: $*."
