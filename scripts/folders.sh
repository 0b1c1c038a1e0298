# shellcheck shell=bash
# Sourced by the other scripts: goes to the top folder, and names what is built under BUILD_FOLDER.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
build=$(realpath -m "${BUILD_FOLDER:-build}")
# shellcheck disable=SC2034 # used by the scripts that source this
objects=$build/objects prefix=$build/prefix results=$build/results
export PYTHONPYCACHEPREFIX=$build/python
