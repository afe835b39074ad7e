"""Packs the C# sources and the native libraries as a Unity package, for scripts/pack-csharp."""

import argparse
import gzip
import io
import json
import tarfile
import uuid
from pathlib import Path, PurePosixPath

NAME = "com.pawl.sdk"
SOURCE = Path(__file__).resolve().parent.parent

# For each runtime id: Unity's names for the editor's system, the player and the processor.
PLATFORMS = {
    "linux-x64": ("Linux", "Linux64", "x86_64"),
    "win-x64": ("Windows", "Win64", "x86_64"),
    "osx-x64": ("OSX", "OSXUniversal", "x86_64"),
    "osx-arm64": ("OSX", "OSXUniversal", "ARM64"),
}
LIBRARY_SUFFIXES = {".so", ".dll", ".dylib"}
IMPORTERS = {
    ".cs": "MonoImporter",
    ".asmdef": "AssemblyDefinitionImporter",
    ".json": "PackageManifestImporter",
    ".md": "TextScriptImporter",
    ".txt": "TextScriptImporter",
}


def plugin_importer(runtime_id: str) -> str:
    """Turns a library on for its own editor and player, and for no other."""
    system, player, processor = PLATFORMS[runtime_id]
    return f"""PluginImporter:
  serializedVersion: 2
  isPreloaded: 0
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: {processor}
        DefaultValueInitialized: true
        OS: {system}
  - first:
      Standalone: {player}
    second:
      enabled: 1
      settings:
        CPU: {processor}
"""


def meta(path: PurePosixPath, is_folder: bool) -> bytes:
    """Unity ignores a file with none. The GUID follows from the path, so upgrades keep it."""
    text = f"fileFormatVersion: 2\nguid: {uuid.uuid5(uuid.NAMESPACE_URL, f'{NAME}/{path}').hex}\n"
    if is_folder:
        text += "folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n"
    elif path.suffix in LIBRARY_SUFFIXES:
        text += plugin_importer(path.parent.name)
    else:
        text += f"{IMPORTERS.get(path.suffix, 'DefaultImporter')}:\n  externalObjects: {{}}\n"
    return text.encode()


def contents(version: str, runtimes: Path) -> dict[PurePosixPath, bytes]:
    manifest = {
        "name": NAME,
        "version": version,
        "displayName": "Pawl",
        "description": "Deterministic 2D physics for multiplayer games.",
        # The first with .NET Standard 2.1 and C# 9.
        "unity": "2021.2",
        "license": "MIT",
    }
    sources = {
        "README.md": SOURCE / "README.md",
        "LICENSE.md": SOURCE / "../../LICENSE",
        "Runtime/Pawl.asmdef": SOURCE / "unity/Pawl.asmdef",
    }
    sources |= {
        path.relative_to(SOURCE).as_posix(): path for path in SOURCE.glob("Runtime/**/*.cs")
    }
    for folder in sorted(runtimes.iterdir()):
        if folder.name not in PLATFORMS:
            print(f"The Unity package leaves out {folder.name}, whose settings it lacks.")
            continue
        sources |= {f"Plugins/{folder.name}/{path.name}": path for path in folder.glob("native/*")}

    files = {PurePosixPath(name): path.read_bytes() for name, path in sources.items()}
    files[PurePosixPath("package.json")] = (json.dumps(manifest, indent=2) + "\n").encode()
    folders = {folder for path in files for folder in path.parents if folder.name}
    return files | {
        PurePosixPath(f"{path}.meta"): meta(path, path in folders) for path in [*files, *folders]
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version")
    parser.add_argument("runtimes", type=Path, help="holds RID/native, as in the NuGet package")
    parser.add_argument("output", type=Path, help="the folder to write the .tgz in")
    arguments = parser.parse_args()

    files = contents(arguments.version, arguments.runtimes)
    package = arguments.output / f"{NAME}-{arguments.version}.tgz"
    with (
        gzip.GzipFile(package, "wb", mtime=0) as packed,
        tarfile.TarFile(mode="w", fileobj=packed) as archive,
    ):
        for path, content in sorted(files.items()):
            # As in npm's packages, which Unity's follow.
            entry = tarfile.TarInfo(f"package/{path}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    print(f"Packed {package}")


if __name__ == "__main__":
    main()
