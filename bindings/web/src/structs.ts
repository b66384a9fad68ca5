// C structs as plain objects, by the table in layout.c. Members are named in camel case.
import { SiltError } from "./error.js";
import type { Heap } from "./heap.js";

/** float, double, bool, int, uint32_t or a pointer, uint64_t, and text. */
type Kind = "f" | "d" | "b" | "i" | "u" | "q" | "s";

interface Member {
  offset: number;
  kind: Kind;
  count: number;
}

export interface Layout {
  size: number;
  members: Map<string, Member>;
}

const WIDTHS = { f: 4, d: 8, b: 1, i: 4, u: 4, q: 8, s: 4 };
const ROW_WORDS = 6;
const COLORS = /color|background/i;
const TURNS = ["rotation", "spin"];

export function readLayouts(heap: Heap, table: number): Map<string, Layout> {
  const layouts = new Map<string, Layout>();
  for (let at = table; heap.data.getUint32(at, true); at += 4 * ROW_WORDS) {
    const word = (index: number): number => heap.data.getUint32(at + 4 * index, true);
    const type = heap.readText(word(0));
    const name = heap.readText(word(1)).replace("motion.", "");
    const kind = String.fromCharCode(word(5)) as Kind;
    const layout = layouts.get(type) ?? { size: word(2), members: new Map<string, Member>() };
    layout.members.set(
      name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
      { offset: word(3), kind, count: word(4) / WIDTHS[kind] },
    );
    layouts.set(type, layout);
  }
  return layouts;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** `count` numbers. One may stand for a range or a scale, and in 2D for a turn about z. */
export function toNumbers(name: string, value: unknown, count: number, dimensions = 3): number[] {
  const flat = dimensions === 2 && count === 3 && !COLORS.test(name);
  const turn = TURNS.includes(name);
  let values = isList(value) ? Array.from(value) : [value];
  if (values.length === 1 && (count === 2 || name === "scale")) {
    values = Array<unknown>(count).fill(value);
  } else if (flat && values.length === (turn ? 1 : 2)) {
    values = turn ? [0, 0, ...values] : [...values, name === "scale" ? 1 : 0];
  }
  if (values.length !== count || !values.every((each) => typeof each === "number")) {
    const wanted = flat ? (turn ? 1 : 2) : count;
    throw new SiltError(
      "input",
      `'${name}' must be ${wanted > 1 ? `${wanted} numbers` : "a number"}`,
    );
  }
  return values;
}

export class Struct {
  constructor(
    private readonly heap: Heap,
    readonly layout: Layout,
    readonly address: number,
  ) {}

  copy(): Struct {
    const { heap, layout, address } = this;
    return new Struct(
      heap,
      layout,
      heap.copy(new Uint8Array(heap.readBytes(address, layout.size))),
    );
  }

  read<T>(): T {
    const entries = Array.from(this.layout.members, ([name, { offset, kind, count }]) => {
      const values = Array.from({ length: count }, (_, i) =>
        this.load(kind, offset + i * WIDTHS[kind]),
      );
      return [name, count === 1 ? values[0] : values];
    });
    return Object.fromEntries(entries) as T;
  }

  write(changes: object, dimensions = 3): this {
    for (const [name, value] of Object.entries(changes) as [string, unknown][]) {
      const member = this.layout.members.get(name);
      if (!member) {
        const known = [...this.layout.members.keys()].map((key) => key.split(".")[0]);
        throw new SiltError(
          "input",
          `there is no option '${name}'; there are ${[...new Set(known)].join(", ")}`,
        );
      }
      if (value !== undefined) {
        this.encode(name, member, value, dimensions).forEach((number, i) => {
          this.store(member.kind, member.offset + i * WIDTHS[member.kind], number);
        });
      }
    }
    return this;
  }

  private encode(
    name: string,
    { kind, count }: Member,
    value: unknown,
    dimensions: number,
  ): number[] {
    if (kind === "s") return [this.heap.text(value as string)];
    if (kind === "b") {
      if (typeof value === "boolean") return [Number(value)];
      throw new SiltError("input", `'${name}' must be true or false`);
    }
    const numbers = toNumbers(name, value, count, dimensions);
    if ("iuq".includes(kind) && numbers.some((n) => n !== (kind === "i" ? n | 0 : n >>> 0))) {
      throw new SiltError(
        "input",
        `'${name}' must be a whole number in range, not ${numbers.join()}`,
      );
    }
    return numbers;
  }

  private load(kind: Kind, offset: number): number | boolean | string {
    const { data } = this.heap;
    const at = this.address + offset;
    if (kind === "f") return data.getFloat32(at, true);
    if (kind === "d") return data.getFloat64(at, true);
    if (kind === "b") return data.getUint8(at) !== 0;
    if (kind === "i") return data.getInt32(at, true);
    if (kind === "q") return Number(data.getBigUint64(at, true));
    const word = data.getUint32(at, true);
    return kind === "s" ? this.heap.readText(word) : word;
  }

  private store(kind: Kind, offset: number, value: number): void {
    const { data } = this.heap;
    const at = this.address + offset;
    if (kind === "f") data.setFloat32(at, value, true);
    else if (kind === "d") data.setFloat64(at, value, true);
    else if (kind === "b") data.setUint8(at, value);
    else if (kind === "q") data.setBigUint64(at, BigInt(value), true);
    else data.setUint32(at, value, true);
  }
}

/** The value of a C enum, from its words in order. */
export function choose(name: string, word: unknown, words: readonly string[]): number | undefined {
  if (word === undefined) return undefined;
  const index = words.indexOf(word as string);
  if (index < 0) {
    throw new SiltError(
      "input",
      `'${name}' must be one of ${words.join(", ")}, not ${JSON.stringify(word)}`,
    );
  }
  return index;
}
