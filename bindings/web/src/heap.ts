// The module's memory. What is allocated here lasts until `release`.
import type { Module } from "emscripten-engine";
import { viewBytes } from "./bytes.js";
import { SiltError } from "./error.js";

export class Heap {
  private readonly allocated: number[] = [];

  constructor(private readonly module: Module) {}

  /** Growing the memory detaches every view of it, so none is kept. */
  get bytes(): Uint8Array<ArrayBuffer> {
    return this.module.HEAPU8;
  }

  get data(): DataView {
    return new DataView(this.bytes.buffer);
  }

  zeroed(size: number): number {
    const address = size < 2 ** 31 ? this.module._calloc?.(Math.max(size, 1), 1) : 0;
    if (!address) {
      const mib = Math.ceil(size / 2 ** 20);
      throw new SiltError("memory", `out of memory: the browser cannot spare another ${mib} MiB`);
    }
    this.allocated.push(address);
    return address;
  }

  copy(array: ArrayBufferView): number {
    const address = this.zeroed(array.byteLength);
    this.bytes.set(viewBytes(array), address);
    return address;
  }

  text(text: string): number {
    if (typeof text !== "string" || text.includes("\0")) {
      throw new SiltError("input", `expected text, not ${JSON.stringify(text)}`);
    }
    return this.copy(new TextEncoder().encode(`${text}\0`));
  }

  texts(texts: readonly string[]): number {
    return this.copy(Uint32Array.from(texts, (text) => this.text(text)));
  }

  readText(address: number): string {
    return this.module.UTF8ToString(address);
  }

  readBytes(address: number, size: number): ArrayBuffer {
    return this.bytes.buffer.slice(address, address + size);
  }

  release(): void {
    for (const address of this.allocated.splice(0)) this.module._free?.(address);
  }
}
