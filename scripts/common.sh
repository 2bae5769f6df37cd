# shellcheck shell=sh
# Shared by the scripts in this folder, which source it from the root of the checkout.

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# On macOS, python3 is often older than a versioned one beside it.
find_python() {
    for candidate in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            printf '%s\n' "$candidate"
            return
        fi
        [ -z "${PYTHON:-}" ] || fail "PYTHON=$PYTHON is not Python 3.11 or newer."
    done
    fail "ctxroute needs Python 3.11 or newer. Install it, or name it: PYTHON=/path/to/python3 $0"
}

# Makes a virtual environment with pip in the folder $1, in place of any that is there.
make_venv() {
    python=$(find_python) || exit 1
    "$python" -c 'import ensurepip, venv' 2>/dev/null ||
        fail "$python cannot make virtual environments. On Debian and Ubuntu: sudo apt install python3-venv"
    "$python" -m venv --clear "$1"
}

pip_install() {
    venv=$1
    shift
    "$venv/bin/python" -I -m pip install --quiet --disable-pip-version-check "$@"
}

# Leaves a working .venv that holds uv.
need_uv() {
    if ! { [ -x .venv/bin/uv ] && .venv/bin/python -c '' 2>/dev/null; }; then
        .venv/bin/python -I -c 'import pip' 2>/dev/null || make_venv .venv
        pip_install .venv --constraint requirements.lock uv
    fi
}
