// Bytes from whatever a caller has.
import type { FileData } from "./api.js";
import { type ErrorCode, SiltError, reason } from "./error.js";

export function viewBytes(data: ArrayBuffer | ArrayBufferView): Uint8Array<ArrayBuffer> {
  if (ArrayBuffer.isView(data)) {
    return new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
  }
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new SiltError("input", "expected bytes: an ArrayBuffer or a typed array");
}

export function isFileData(data: unknown): data is FileData {
  return (
    typeof data === "string" ||
    data instanceof Blob ||
    data instanceof ArrayBuffer ||
    ArrayBuffer.isView(data)
  );
}

export async function toBytes(data: FileData): Promise<Uint8Array<ArrayBuffer>> {
  if (typeof data === "string") return new TextEncoder().encode(data);
  return viewBytes(data instanceof Blob ? await data.arrayBuffer() : data);
}

export async function fetchBytes(
  url: string | URL,
  code: ErrorCode,
): Promise<Uint8Array<ArrayBuffer>> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    throw new SiltError(code, `cannot fetch ${String(url)}: ${reason(cause)}`);
  }
}
