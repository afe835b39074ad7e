// FlatBuffers' own compiler, as a codec that shares nothing with the SDK's. Frames have their size prefix.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

const schema = "protocol/schema/wire.fbs";
const folder = mkdtempSync(join(tmpdir(), "pawl-flatc-"));
const binaryFile = join(folder, "message.bin");
const jsonFile = join(folder, "message.json");
after(() => {
  rmSync(folder, { recursive: true });
});

function flatc(root: string, ...words: string[]): void {
  execFileSync("flatc", ["--size-prefixed", "--strict-json", "--root-type", `pawl.fb.${root}`, "-o", folder, ...words]);
}

/** A field's name as the schemas spell it. */
export const snake = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export function buildWithFlatc(root: string, value: unknown): Uint8Array {
  writeFileSync(jsonFile, JSON.stringify(value));
  flatc(root, "--binary", schema, jsonFile);
  return readFileSync(binaryFile);
}

/** Numbers that the frame leaves out are given their defaults. */
export function printWithFlatc(root: string, frame: Uint8Array): unknown {
  writeFileSync(binaryFile, frame);
  flatc(root, "--json", "--raw-binary", "--defaults-json", schema, "--", binaryFile);
  return JSON.parse(readFileSync(jsonFile, "utf8"));
}
