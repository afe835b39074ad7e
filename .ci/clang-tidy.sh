# shellcheck shell=bash
# For stages that run clang-tidy.
source scripts/packages.sh
source .ci/conda.sh

# tidy ARGUMENT... installs clang-tidy, and runs .ci/tidy.py.
tidy() {
  install_packages python3
  # From version 22 it leaves system headers alone, which halves its time. clang-22 has its stddef.h.
  use_conda_tool clang-tidy clang-tools clang-tools=22.1.0 clang-22
  python3 .ci/tidy.py "$@"
}
