// Loads pawl.wasm and calls into it.
import { PawlError, messageOf } from "../error.js";
import { nodeModule } from "../node.js";
import type { EngineSource } from "../types.js";
import { decode } from "../wire/decode.js";
import { encodeFrame } from "../wire/encode.js";
import { prefixBytes } from "../wire/frames.js";
import type { Init } from "../wire/values.js";
import * as tables from "./tables.gen.js";
import type { Answer, Call, Exchange, Exchanged, Result } from "./types.gen.js";
import { engineVersion } from "./version.gen.js";

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  pawlReserve(bytes: number): number;
  pawlCall(): number;
}

const advice = "serve this package's own @pawl/client/pawl.wasm, and give its address as the option `engine`";

/** By where they came from, so that many clients share one download and one compilation. */
const modules = new Map<string, Promise<WebAssembly.Module>>();

async function download(place: string | URL): Promise<BufferSource> {
  const files = nodeModule("node:fs/promises");
  const text = String(place);
  if (files && !/^(https?|data|blob):/.test(text))
    return files.readFile(text.startsWith("file:") ? new URL(text) : text);
  const response = await fetch(place);
  if (!response.ok) throw new Error(`${text} answered with the status ${response.status}`);
  return response.arrayBuffer();
}

async function compile(source: EngineSource): Promise<WebAssembly.Module> {
  if (source instanceof ArrayBuffer || source instanceof Uint8Array) return WebAssembly.compile(source);
  if (typeof source !== "string" && !(source instanceof URL)) return source;
  const key = String(source);
  const module = modules.get(key) ?? download(source).then((bytes) => WebAssembly.compile(bytes));
  modules.set(key, module);
  module.catch(() => modules.delete(key));
  return module;
}

/** Another version's engine would misread the calls, as when a site serves an old copy of it. */
function checkVersion(module: WebAssembly.Module): void {
  const [section] = WebAssembly.Module.customSections(module, "pawl.version");
  const version = section ? new TextDecoder().decode(section) : "unknown";
  if (version === engineVersion) return;
  throw new PawlError(
    "version",
    `the engine, pawl.wasm, is of version ${version}, and this package needs ${engineVersion}; ${advice}`,
  );
}

/** The engine does no I/O, so its C library calls the system only on its way to aborting. */
function importsFor(module: WebAssembly.Module, pawlBeforeStep: () => void): WebAssembly.Imports {
  const imports: Record<string, Record<string, () => void>> = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = () => {
      if (name !== "emscripten_notify_memory_growth") throw new WebAssembly.RuntimeError(`it called ${name}`);
    };
  }
  return { ...imports, env: { ...imports.env, pawlBeforeStep } };
}

export class Engine {
  readonly #exports: Exports;

  private constructor(exports: Exports) {
    this.#exports = exports;
    exports._initialize();
  }

  /** `beforeStep` is called within an exchange, if the engine was started with rules. */
  static async load(
    source: EngineSource = new URL("../pawl.wasm", import.meta.url),
    beforeStep?: (engine: Engine) => void,
  ): Promise<Engine> {
    try {
      const module = await compile(source);
      checkVersion(module);
      const imports = importsFor(module, () => beforeStep?.(engine));
      const instance = await WebAssembly.instantiate(module, imports);
      const engine: Engine = new Engine(instance.exports as unknown as Exports);
      return engine;
    } catch (error) {
      if (error instanceof PawlError) throw error;
      throw new PawlError("io", `cannot load the engine, pawl.wasm: ${messageOf(error)}; ${advice}`);
    }
  }

  exchange(exchange: Exchange): Exchanged {
    return this.#call({ kind: "exchange", ...exchange }) as Exchanged;
  }

  ask(call: Init<Exclude<Call, { kind: "exchange" }>>): Result {
    return this.#call(call) as Result;
  }

  #call(call: Init<Call>): Exchanged | Result {
    const frame = encodeFrame(tables.Call, call);
    // Any call may grow the memory, which then has a new buffer.
    const { memory } = this.#exports;
    const into = this.#exports.pawlReserve(frame.length);
    new Uint8Array(memory.buffer).set(frame, into);
    const at = this.#exports.pawlCall();
    const size = new DataView(memory.buffer).getUint32(at, true);
    const answer = decode(tables.Answer, new Uint8Array(memory.buffer, at + prefixBytes, size)) as Answer;
    if (answer.kind === "failure") throw new PawlError(answer.code, answer.message);
    return answer;
  }
}
