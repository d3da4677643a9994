# shellcheck shell=bash disable=SC2154
# The test of the Dask program. It needs scripts/tools.sh.

DASK_VERSION=2026.11.0
PANDAS_VERSION=3.1.2
PANDAS_STUBS_VERSION=3.1.2.261202
PYARROW_VERSION=27.0.0

dask_tools=$cache/dask-$DASK_VERSION-pandas-$PANDAS_VERSION-pyarrow-$PYARROW_VERSION

need_dask() {
    [ -e "$dask_tools/.installed" ] && return
    python3 -c 'import ensurepip' 2>/dev/null || install_package python3-venv
    say "Installing Dask"
    python3 -m venv --clear "$dask_tools"
    "$dask_tools/bin/pip" install --quiet --disable-pip-version-check --no-compile \
        "dask[dataframe,distributed]==$DASK_VERSION" "pandas==$PANDAS_VERSION" "pyarrow==$PYARROW_VERSION" \
        "pandas-stubs==$PANDAS_STUBS_VERSION"
    touch "$dask_tools/.installed"
}

# test_dask RANKLINE
test_dask() {
    local python=(examples/rankline_dask.py tests/check-dask)
    need_dask
    say "The Dask program"
    "$python_tools/bin/ruff" check --no-cache --line-length 120 --select E,F,B,I,UP,SIM "${python[@]}"
    "$python_tools/bin/mypy" --strict --untyped-calls-exclude distributed --scripts-are-modules \
        --python-executable "$dask_tools/bin/python" --cache-dir "$dask_tools/mypy-cache" "${python[@]}"
    PYTHONPATH=examples PYTHONPYCACHEPREFIX=$dask_tools/pycache "$dask_tools/bin/python" tests/check-dask "$1"
}
