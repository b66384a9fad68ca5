// What the library throws.

/** In the order of silt_status, after SILT_OK. */
export const CODES = [
  "input",
  "solver",
  "unsupported",
  "limit",
  "memory",
  "device",
  "unstable",
  "file",
  "stopped",
] as const;

export type ErrorCode = (typeof CODES)[number];

/** A place in a scene or a GLSL file that a message names. Lines and columns count from 1. */
export interface Location {
  file: string;
  line: number;
  column?: number;
  message: string;
}

const LOCATED = /^\s*([^:\n]+):(\d+)(?::(\d+))?: *(.*)$/gm;

/** The places that an error's or a warning's message names. */
export function locate(message: string): Location[] {
  return Array.from(message.matchAll(LOCATED), ([, file = "", line, column, text = ""]) => ({
    file,
    line: Number(line),
    ...(column ? { column: Number(column) } : {}),
    message: text,
  }));
}

export class SiltError extends Error {
  override readonly name = "SiltError";
  readonly locations: Location[];

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
    this.locations = locate(message);
  }
}

export function reason(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
