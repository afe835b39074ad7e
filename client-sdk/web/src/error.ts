import type { ErrorCode } from "./wire/types.gen.js";

/** What the SDK throws. A call that throws it has changed nothing. */
export class PawlError extends Error {
  override readonly name = "PawlError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
