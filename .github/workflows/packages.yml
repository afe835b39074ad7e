# Builds the libraries and packages for Linux, Windows and macOS, and replays the golden journals on
# each. It publishes nothing: the packages are the artifact "packages".
#
# This workflow has been linted, by `.ci/run shell`, but it has never been run.
name: Packages

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    # Its glibc is the oldest that the libraries load with, and its source packages serve every platform.
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install what the build needs
        run: |
          source scripts/packages.sh
          install_packages "${build_packages[@]}" "${test_packages[@]}"
      - run: scripts/build-native linux
      - name: Record the golden journals, check them against the pinned hashes, and replay them
        run: |
          cmake --build build/release --parallel "$(nproc)" --target pawl record_journals play_journals
          mkdir build/golden
          python3 -B tests/golden/check_hashes.py build/release/bin/pawl --journals build/golden
          python3 -B tests/determinism/play_golden.py build/golden build/release/bin/play_journals
      - run: scripts/build-native macos-sources
      - uses: actions/upload-artifact@v7
        with:
          name: native-linux
          path: build/native
          if-no-files-found: error
      - uses: actions/upload-artifact@v7
        with:
          name: golden-journals
          path: build/golden/*.journal
          if-no-files-found: error
          retention-days: 7
      - uses: actions/upload-artifact@v7
        with:
          name: macos-sources
          path: build/macos-sources.tar.gz
          if-no-files-found: error
          retention-days: 7

  # The engine needs GCC's vector extensions, so MinGW builds it, as it does in stage `matrix`.
  windows-build:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: scripts/build-native windows
      - run: scripts/cross-build windows play_journals commands_from_c worlds_from_c replays_from_c
      - uses: actions/upload-artifact@v7
        with:
          name: native-windows
          path: build/native
          if-no-files-found: error
      - uses: actions/upload-artifact@v7
        with:
          name: windows-tests
          path: build/windows/bin/*.exe
          if-no-files-found: error
          retention-days: 7

  windows:
    needs: [linux, windows-build]
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: golden-journals
          path: build/golden
      - uses: actions/download-artifact@v8
        with:
          name: native-windows
          path: build/native
      - uses: actions/download-artifact@v8
        with:
          name: windows-tests
          path: build/native/win-x64
      - name: Replay the golden journals
        run: python -B tests/determinism/play_golden.py build/golden "$PWD/build/native/win-x64/play_journals.exe"
      - name: Call the DLL from C
        working-directory: build/native/win-x64
        run: |
          ./commands_from_c.exe
          ./worlds_from_c.exe
          ./replays_from_c.exe ../../../tests/golden

  macos:
    needs: linux
    # It has Xcode, CMake, Ninja, Perl and Python, and nothing more is needed.
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: macos-sources
          path: build
      - uses: actions/download-artifact@v8
        with:
          name: golden-journals
          path: build/golden
      - run: scripts/build-native macos
      - name: Check that the library needs only what comes with macOS
        run: |
          otool -L build/native/osx-arm64/libpawl_c.dylib | tail -n +3 | tee build/needed.txt
          if grep -v '^[[:space:]]*/usr/lib/' build/needed.txt; then exit 1; fi
      - name: Replay the golden journals
        run: |
          cmake --build build/macos --target play_journals
          python3 -B tests/determinism/play_golden.py build/golden build/macos/bin/play_journals
      - name: Call the library from C
        run: |
          cmake --build build/macos --target commands_from_c worlds_from_c replays_from_c
          build/macos/bin/commands_from_c
          build/macos/bin/worlds_from_c
          build/macos/bin/replays_from_c tests/golden
      - uses: actions/upload-artifact@v7
        with:
          name: native-macos
          path: build/native
          if-no-files-found: error
      - name: Build the Godot extension
        env:
          GODOT: ${{ runner.temp }}/Godot.app/Contents/MacOS/Godot
          RELEASE: https://github.com/godotengine/godot-builds/releases/download/4.6-stable
        run: |
          curl --fail --location --retry 3 --output "$RUNNER_TEMP/godot.zip" "$RELEASE/Godot_v4.6-stable_macos.universal.zip"
          unzip -q "$RUNNER_TEMP/godot.zip" -d "$RUNNER_TEMP"
          scripts/pack-godot
      - uses: actions/upload-artifact@v7
        with:
          name: godot-extension-macos
          path: build/godot/osx-arm64/libpawl_godot.dylib
          if-no-files-found: error
          retention-days: 7

  packages:
    needs: [linux, windows, macos]
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      # .NET needs ICU, and its installer needs curl.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates curl git libicu72
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 8.0.x
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - uses: actions/download-artifact@v8
        with:
          pattern: native-*
          merge-multiple: true
          path: build/native
      - uses: actions/download-artifact@v8
        with:
          name: godot-extension-macos
          path: build/native/osx-arm64
      - name: Pack for NuGet and Unity
        run: scripts/pack-csharp
      - name: Pack the Godot add-on
        run: scripts/pack-godot
      - name: Pack for npm
        working-directory: client-sdk/web
        run: npm pack --pack-destination ../../build/packages
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: build/packages
          if-no-files-found: error
