"""Turns Pawl's FlatBuffers schemas into TypeScript types, and tables for the codec in src/wire."""

import hashlib
import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path

WEB = Path(__file__).resolve().parent.parent
WIRE_SCHEMA = WEB.parent.parent / "protocol/schema/wire.fbs"
BANNER = "// Written by scripts/make-web-schema. Do not edit.\n"

NUMBERS = {"byte", "ubyte", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"}
# The codec turns these into strings.
STRINGS = {"Id": "id", "Ref": "ref"}
# A schema cannot say that a field other than a scalar is optional. These are, as are the structs of
# the settings tables and those whose comment gives a [default].
OPTIONAL = {
    "BodyContact.cell",
    "BodyDef.tile_map",
    "BodySettings.character",
    "BuildRules.body_types",
    "BuildRules.joint_types",
    "BuildRules.link_types",
    "BuildRules.part_types",
    "BuildRules.shape_types",
    "CastHit.cell",
    "Datum.id",
    "Datum.text",
    "Definitions.tile_edits",
    "Definitions.tile_runs",
    "Hello.resume",
    "Exchanged.lane_offer",
    "JointDef.anchor",
    "Query.cell",
    "Result.build_rules",
    "Result.tile",
    "Result.tile_map",
    "SetBody.name",
    "SetBody.shapes",
    "SetBody.tag",
    "SetBuildRules.rules",
    "SetInput.data",
    "SetJoint.tag",
    "ShapeDef.fluid",
    "ShapeDef.force_area",
    "ShapeRef.cell",
}

DECLARATION = re.compile(
    r"((?:///.*\n)*)^(enum|struct|table|union) (\w+)[^{]*\{((?:///.*\n|[^}])*)\}", re.MULTILINE
)
MEMBER = re.compile(
    r"((?:\s*///.*\n)*)\s*(\w+)(?:\s*:\s*([\w\[\]]+))?(?:\s*=\s*([^;,\s]+))?\s*[;,]"
)


@dataclass
class Member:
    comment: str
    name: str
    type: str
    default: str


@dataclass
class Declaration:
    comment: str
    kind: str
    name: str
    members: list[Member]


def camel(name: str) -> str:
    return re.sub(r"_(\w)", lambda match: match[1].upper(), name)


def tag(member: str) -> str:
    """A union member's name in TypeScript, which for an operation is its name in JSON."""
    name = re.sub(r"(?<!^)(?=[A-Z])", "_", member).lower()
    return "create_" + name.removesuffix("_def") if name.endswith("_def") else name


def doc(comment: str, indent: str = "") -> str:
    lines = [line.strip().removeprefix("///").strip() for line in comment.strip().splitlines()]
    return f"{indent}/** " + f"\n{indent} * ".join(lines) + " */\n" if lines else ""


def parse(path: Path, known: dict[str, Declaration]) -> None:
    text = path.read_text(encoding="utf-8")
    for name in re.findall(r'^include "(.+)";', text, re.MULTILINE):
        beside = path.parent / name
        parse(beside if beside.exists() else WIRE_SCHEMA.parent / name, known)
    for comment, kind, name, body in DECLARATION.findall(text):
        body = re.sub(r"(?<!/)//(?!/).*", "", body) + ","
        if rest := MEMBER.sub("", body).strip(", \n"):
            sys.exit(f"{path}: cannot read this in {name}: {rest}")
        members = [Member(*each) for each in MEMBER.findall(body)]
        known.setdefault(name, Declaration(comment, kind, name, members))


class Writer:
    """Writes the declarations of a schema, but for those `imported` from the wire's."""

    def __init__(self, schema: Path, imported: dict[str, Declaration]) -> None:
        self.imported = imported
        self.known = dict(imported)
        parse(schema, self.known)
        self.own = [
            each
            for each in self.known.values()
            if each.name not in imported and each.name not in STRINGS and each.kind != "union"
        ]

    def kind(self, name: str) -> str:
        return self.known[name].kind if name in self.known else ""

    def union_in(self, table: Declaration) -> Declaration | None:
        wraps = len(table.members) == 1 and self.kind(table.members[0].type) == "union"
        return self.known[table.members[0].type] if wraps else None

    def is_optional(self, table: Declaration, field: Member) -> bool:
        if field.default == "null" or f"{table.name}.{field.name}" in OPTIONAL:
            return True
        has_default = table.name.endswith("Settings") or "/// [" in field.comment
        return has_default and field.type in ("Vec2", "Point")

    def spell(self, name: str, field: str) -> tuple[str, str]:
        """A field's type in TypeScript, and for the codec."""
        if name == "[ubyte]":
            return "Uint8Array", '"bytes"'
        if name.startswith("["):
            typescript, codec = self.spell(name[1:-1], field)
            return f"{typescript}[]", f'{{ kind: "list", item: {codec} }}'
        if name == "ulong" and field.endswith("hash"):
            return "Hash", '"hash"'
        if name in NUMBERS or name in ("bool", "string"):
            return {"bool": "boolean", "string": "string"}.get(name, "number"), f'"{name}"'
        if name in STRINGS:
            return name, f'"{STRINGS[name]}"'
        return (("wire." if name in self.imported else "") + name,) * 2

    def type_of(self, each: Declaration) -> str:
        if each.kind == "enum":
            values = "".join(f'\n{doc(m.comment, "  ")}  | "{m.name}"' for m in each.members)
            return f"export type {each.name} ={values};\n"
        if union := self.union_in(each):
            values = "".join(
                f'\n  | ({{ {tag_key(each)}: "{tag(m.name)}" }} & {self.spell(m.name, "")[0]})'
                for m in union.members
            )
            return f"export type {each.name} ={values};\n"
        if not each.members:
            return f"export type {each.name} = object;\n"
        fields = "".join(
            f"{doc(m.comment, '  ')}  {camel(m.name)}{'?' if self.is_optional(each, m) else ''}: "
            f"{self.spell(m.type, m.name)[0]};\n"
            for m in each.members
        )
        return f"export interface {each.name} {{\n{fields}}}\n"

    def field_of(self, table: Declaration, field: Member) -> str:
        parts = [f'"{camel(field.name)}"', self.spell(field.type, field.name)[1]]
        if self.is_optional(table, field):
            parts.append("null")
        elif field.default:
            parts.append(f'"{field.default}"' if self.kind(field.type) else field.default)
        return f"[{', '.join(parts)}]"

    def table_of(self, each: Declaration) -> str:
        if each.kind == "enum":
            head, items = 'kind: "enum", names', [f'"{m.name}"' for m in each.members]
        elif union := self.union_in(each):
            head = f'kind: "union", key: "{tag_key(each)}", members'
            items = [f'["{tag(m.name)}", {self.spell(m.name, "")[1]}]' for m in union.members]
        elif each.kind == "struct":
            if each.name not in ("Vec2", "Point"):
                sys.exit(f"the web codec does not know the struct {each.name}; use a table")
            return f'export const {each.name}: Type = "{each.name.lower()}";\n'
        else:
            head, items = 'kind: "table", fields', [self.field_of(each, m) for m in each.members]
        lines = "".join(f"  {item},\n" for item in items)
        return f"export const {each.name}: Type = {{ {head}: [\n{lines}] }};\n"

    def files(self, folder: Path) -> dict[Path, str]:
        wire = "../wire" if self.imported else "."
        types = f'import type {{ Hash, Id, Ref }} from "{wire}/values.js";\n'
        tables = f'import type {{ Type }} from "{wire}/layout.js";\n'
        if self.imported:
            types += f'import type * as wire from "{wire}/types.gen.js";\n'
            tables += f'import * as wire from "{wire}/tables.gen.js";\n'
        types += "".join(f"\n{doc(each.comment)}{self.type_of(each)}" for each in self.own)
        tables += "".join(f"\n{self.table_of(each)}" for each in self.own)
        return {folder / "types.gen.ts": BANNER + types, folder / "tables.gen.ts": BANNER + tables}


def tag_key(wrapper: Declaration) -> str:
    return "op" if wrapper.name == "Operation" else "kind"


def version_file(files: dict[Path, str]) -> str:
    """The package's version, and a digest of the tables by which it talks to its engine."""
    version = json.loads((WEB / "package.json").read_text(encoding="utf-8"))["version"]
    tables = "".join(text for path, text in files.items() if path.name == "tables.gen.ts")
    digest = hashlib.sha256(tables.encode()).hexdigest()[:8]
    return f'{BANNER}export const engineVersion = "{version}+{digest}";\n'


def main() -> None:
    wire = Writer(WIRE_SCHEMA, {})
    engine = Writer(WEB / "engine/engine.fbs", wire.known)
    files = wire.files(WEB / "src/wire") | engine.files(WEB / "src/replica")
    files[WEB / "src/replica/version.gen.ts"] = version_file(files)
    for path, text in files.items():
        if sys.argv[1:] != ["--check"]:
            path.write_text(text, encoding="utf-8")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path} is out of date: run scripts/make-web-schema")


if __name__ == "__main__":
    main()
