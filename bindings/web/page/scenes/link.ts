// A scene in a URL's fragment: JSON, then zlib, whose checksum shows damage, then base64url.
// It holds the scene's text and its tuning. There is no place in it for code, files or URLs.
import type { ParamValue } from "silt";
import { counted } from "../ui/words.js";
import type { Settings, Tuning } from "./tuning.js";

export interface Linked {
  title: string;
  text: string;
  tuning: Tuning;
}

const MAX_BYTES = 256 * 1024;
const MAX_CHARACTERS = 64 * 1024;

class TooLarge extends Error {
  constructor() {
    super(
      `a link may hold a scene of up to ${MAX_BYTES / 1024} KB, ` +
        `in up to ${counted(MAX_CHARACTERS)} characters. Pass it on as a file instead.`,
    );
  }
}

export async function encodeLink({ title, text, tuning }: Linked): Promise<string> {
  const json = new Blob([JSON.stringify({ title, text, tuning: [...tuning] })]);
  if (json.size > MAX_BYTES) throw new TooLarge();
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (code.length > MAX_CHARACTERS) throw new TooLarge();
  return code.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** It stops at the limit, however much more there is. */
function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<unknown> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new TooLarge();
      controller.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream.pipeThrough(limit)).json().catch((error: unknown) => {
    throw size > MAX_BYTES ? new TooLarge() : error;
  });
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isValue = (value: unknown): value is ParamValue =>
  ["number", "boolean", "string"].includes(typeof value) ||
  (Array.isArray(value) && value.every((part) => typeof part === "number"));

function isEntry(entry: unknown): entry is [string, Settings] {
  if (!Array.isArray(entry)) return false;
  const [group, settings] = entry as unknown[];
  return (
    typeof group === "string" &&
    isRecord(settings) &&
    typeof settings.solver === "string" &&
    /^[\w-]+$/.test(settings.solver) &&
    isRecord(settings.params) &&
    Object.values(settings.params).every(isValue)
  );
}

export async function decodeLink(code: string): Promise<Linked> {
  if (code.length > MAX_CHARACTERS) throw new TooLarge();
  try {
    const binary = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
    const held = await inflate(Uint8Array.from(binary, (letter) => letter.charCodeAt(0)));
    const { title, text, tuning } = held as Record<string, unknown>;
    const whole = typeof title === "string" && typeof text === "string";
    if (whole && Array.isArray(tuning) && tuning.every(isEntry)) {
      return { title: title.slice(0, 80), text, tuning: new Map(tuning) };
    }
  } catch (error) {
    if (error instanceof TooLarge) throw error;
  }
  throw new Error("it is damaged or cut short. Ask for it again, and copy all of it.");
}
