# shellcheck shell=bash
# The Debian and Ubuntu packages that Pawl needs. The other scripts source this file.
# shellcheck disable=SC2034 # They read the lists.

build_packages=(
  g++ cmake ninja-build ccache esbuild
  libasio-dev libssl-dev libflatbuffers-dev libspdlog-dev libcli11-dev nlohmann-json3-dev
  libxxhash-dev libzstd-dev libcpp-httplib-dev libcpp-jwt-dev libwslay-dev pkg-config
  prometheus-cpp-dev libutfcpp-dev tao-pegtl-dev
  libhttp-parser-dev liburiparser-dev libbrotli-dev zlib1g-dev liblua5.4-dev libpugixml-dev
  libusrsctp-dev
)
packaging_packages=(dpkg-dev file)
test_packages=(
  libgtest-dev flatbuffers-compiler python3 python3-flatbuffers python3-jwt python3-jsonschema
  openssl curl jq zstd
)
# What builds for each other platform.
aarch64_packages=(g++-aarch64-linux-gnu)
wasm_packages=(emscripten)
windows_packages=(g++-mingw-w64-x86-64-posix make perl)
sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19)

# Installs those of the named packages that are missing, and says so.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so these must be installed already: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing missing packages with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the package lists that are here." >&2
  # Another install, such as an unattended upgrade, may hold the lock.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "${missing[@]}" >&2
}
