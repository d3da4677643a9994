# shellcheck shell=bash disable=SC2154
# The test of the Dask program. It needs scripts/tools.sh.

DASK_VERSION=2026.11.0
PANDAS_VERSION=3.1.2
PANDAS_STUBS_VERSION=3.1.2.261202
PYARROW_VERSION=27.0.0

dask_tools=$cache/dask-$DASK_VERSION-pandas-$PANDAS_VERSION-pyarrow-$PYARROW_VERSION

# test_dask RANKLINE
test_dask() {
    local python=(examples/rankline_dask.py tests/check-dask)
    need_python_packages "$dask_tools" "dask[dataframe,distributed]==$DASK_VERSION" "pandas==$PANDAS_VERSION" \
        "pyarrow==$PYARROW_VERSION" "pandas-stubs==$PANDAS_STUBS_VERSION"
    say "The Dask program"
    "$python_tools/bin/mypy" --strict --untyped-calls-exclude distributed --scripts-are-modules \
        --python-executable "$dask_tools/bin/python" --cache-dir "$dask_tools/mypy-cache" "${python[@]}"
    PYTHONPATH=examples PYTHONPYCACHEPREFIX=$dask_tools/pycache "$dask_tools/bin/python" tests/check-dask "$1"
}
