# shellcheck shell=bash
# For scripts that need the .NET SDK.

# Keeps dotnet off the network, and from leaving a build server running.
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_NOLOGO=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_ADD_GLOBAL_TOOLS_TO_PATH=false
export MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false

# install_dotnet puts conda-forge's SDK first on the PATH.
install_dotnet() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/pawl/dotnet
  if [[ ! -x $prefix/lib/dotnet/dotnet ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "This needs the .NET 8 SDK, or micromamba to install it from conda-forge." >&2
      return 1
    fi
    echo "Installing dotnet-sdk=8 from conda-forge in $prefix" >&2
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge dotnet-sdk=8
  fi
  # That build cannot trace with LTTng, and a bare machine has no ICU.
  export DOTNET_ROOT=$prefix/lib/dotnet DOTNET_LTTNG=0 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  PATH=$DOTNET_ROOT:$PATH
}
