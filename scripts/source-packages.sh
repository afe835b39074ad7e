# shellcheck shell=bash
# Static builds of zstd, Lua and OpenSSL from Debian's source packages, for the scripts that source
# this file. Sources and builds are kept in ~/.cache/pawl. macOS's Bash 3 runs it too.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/pawl
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
# What Pawl uses of /usr/include that is headers alone, and so suits every platform.
# shellcheck disable=SC2034
portable_headers=(asio asio.hpp flatbuffers nlohmann utf8cpp xxhash.h)

# Makes the scratch folder $work, which the functions below need.
make_work_folder() {
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/work.XXXXXX")
  trap 'rm -rf "$work"' EXIT
}

# with_cache_locked COMMAND... lets builds run side by side. macOS has no flock.
with_cache_locked() {
  make_work_folder
  {
    flock 9
    "$@"
  } 9>"$cache/cross.lock"
}

# fetch_source NAME PACKAGE unpacks a source package as $cache/NAME-source, with Debian's patches
# applied, unless it is there. It asks the system's own apt sources, without changing their configuration.
fetch_source() {
  local folder=$cache/$1-source package=$2 repository
  [[ ! -d $folder ]] || return 0
  # shellcheck disable=SC2016 # These are apt's variables.
  repository=$(apt-get indextargets --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Identifier: Packages' 'Component: main' |
    awk -v codename="$(. /etc/os-release && echo "$VERSION_CODENAME")" \
      '$2 == codename || $2 == codename "-security" || $2 == codename "-updates"' | sort -u)
  if [[ -z $repository ]]; then
    echo "apt knows no source for this system's packages. Run apt-get update, and try again." >&2
    return 1
  fi
  local line
  while read -r line; do echo "deb-src $line"; done <<<"$repository" >"$work/sources.list"
  mkdir -p "$work/lists/partial"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" source --download-only "$package" >/dev/null)
  # apt has checked the files against the archive's signature.
  dpkg-source -q --no-check --extract "$work/$package"_*.dsc "$work/source"
  mv "$work/source" "$folder"
}

# install_by_cmake NAME PREFIX [CMAKE_ARGUMENT...] builds the project in cmake/NAME.
install_by_cmake() {
  local name=$1 prefix=$2
  shift 2
  echo "Building $name in $prefix" >&2
  cmake -S "cmake/$name" -B "$work/$name" -G Ninja --log-level=WARNING -DCMAKE_INSTALL_PREFIX="$prefix" "$@" >/dev/null
  cmake --build "$work/$name" --parallel "$jobs" --target install >/dev/null
}

# provide_zstd PREFIX [CMAKE_ARGUMENT...]
provide_zstd() {
  [[ ! -f $1/lib/libzstd.a ]] || return 0
  fetch_source zstd libzstd
  install_by_cmake zstd "$@" -DZSTD_SOURCE="$cache/zstd-source"
}

# provide_lua PREFIX [CMAKE_ARGUMENT...]
provide_lua() {
  [[ ! -f $1/lib/liblua5.4-c++.a ]] || return 0
  fetch_source lua lua5.4
  install_by_cmake lua "$@" -DLUA_SOURCE="$cache/lua-source"
}

# provide_openssl PREFIX CONFIGURE_ARGUMENT... gives TLS and DTLS with today's ciphers. It loads no
# module and no configuration file: on Windows, any user may create the folder that they would be in.
provide_openssl() {
  local prefix=$1
  shift
  local without=(
    shared module dso engine legacy autoload-config tests ui-console filenames async comp
    ssl3 tls1 tls1_1 dtls1 nextprotoneg srp srtp ssl-trace cmp cms ct ocsp ts rfc3779
    aria bf blake2 camellia cast cmac des dsa ec2m gost idea md4 mdc2 ocb rc2 rc4 rmd160 scrypt seed
    siphash siv sm2 sm3 sm4 whirlpool
  )
  [[ ! -f $prefix/lib/libssl.a ]] || return 0
  fetch_source openssl openssl
  echo "Building OpenSSL in $prefix" >&2
  mkdir "$work/openssl"
  (cd "$work/openssl" && perl "$cache/openssl-source/Configure" "$@" "${without[@]/#/no-}" "CFLAGS=-Os -w" \
    --prefix="$prefix" --libdir=lib >/dev/null)
  make -C "$work/openssl" --silent --jobs "$jobs" install_dev >/dev/null
}
