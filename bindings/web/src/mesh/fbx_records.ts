// The tree of records in an FBX file, binary or text.
import { checkLimit, refuse } from "./parts.js";
import { textOf } from "./text.js";

export interface FbxRecord {
  name: string;
  /** Numbers too are text, which keeps all 64 bits of an id. */
  values: string[];
  /** A binary file's array, unpacked only if it is wanted. */
  array?: () => Promise<ArrayLike<number>>;
  /** A binary file's raw bytes. */
  bytes?: Uint8Array;
  children: FbxRecord[];
}

const MAGIC = "Kaydara FBX Binary";
const SCALARS: Record<
  string,
  [number, `get${"Int8" | "Int16" | "Int32" | "BigInt64" | "Float32" | "Float64"}`]
> = {
  B: [1, "getInt8"],
  C: [1, "getInt8"],
  Y: [2, "getInt16"],
  I: [4, "getInt32"],
  L: [8, "getBigInt64"],
  F: [4, "getFloat32"],
  D: [8, "getFloat64"],
};

export const child = (record: FbxRecord | undefined, name: string): FbxRecord | undefined =>
  record?.children.find((each) => each.name === name);

export async function arrayOf(record: FbxRecord): Promise<ArrayLike<number>> {
  if (record.array) return record.array();
  const values = child(record, "a")?.values ?? [];
  if (record.values[0] !== `*${values.length}`) refuse(`its ${record.name} are not all there`);
  return values.map(Number);
}

async function unpack(
  type: string,
  count: number,
  deflated: boolean,
  bytes: Uint8Array,
): Promise<ArrayLike<number>> {
  checkLimit(0, count / 3);
  const stream = new Blob([new Uint8Array(bytes)]).stream();
  const plain = deflated ? stream.pipeThrough(new DecompressionStream("deflate")) : stream;
  const buffer = await new Response(plain).arrayBuffer().catch(() => new ArrayBuffer(0));
  const array =
    type === "l"
      ? Array.from(new BigInt64Array(buffer), Number)
      : new (type === "d" ? Float64Array : type === "f" ? Float32Array : Int32Array)(buffer);
  return array.length === count ? array : refuse("one of its arrays is damaged");
}

function readBinary(bytes: Uint8Array): FbxRecord[] {
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = MAGIC.length + 5;
  const skip = (size: number): number =>
    (at += size) <= bytes.length ? at - size : refuse("the file is truncated");
  const take = (size: number): Uint8Array => bytes.subarray(skip(size), at);
  const uint = (size = 4): number => data.getUint32(skip(size), true);
  const width = uint() < 7500 ? 4 : 8;

  function readValue(record: FbxRecord): void {
    const type = String.fromCharCode(...take(1));
    const scalar = SCALARS[type];
    if (scalar) {
      record.values.push(String(data[scalar[1]](skip(scalar[0]), true)));
    } else if (type === "S" || type === "R") {
      const content = take(uint());
      record.values.push(type === "S" ? textOf(content) : "");
      if (type === "R") record.bytes = content;
    } else if ("bcilfd".includes(type)) {
      const [count, deflated, content] = [uint(), uint() === 1, take(uint())];
      record.array = () => unpack(type, count, deflated, content);
    } else {
      refuse(`the file is damaged at byte ${at}`);
    }
  }

  // A list stops at its parent's end, or at a record of zeros.
  function readList(parentEnd: number): FbxRecord[] {
    const list: FbxRecord[] = [];
    while (at < parentEnd) {
      const [end, count] = [uint(width), uint(width), uint(width)];
      const name = textOf(take(data.getUint8(skip(1))));
      if (end === 0 && count === 0) break;
      const record: FbxRecord = { name, values: [], children: [] };
      for (let i = 0; i < count; i++) readValue(record);
      record.children = readList(end);
      if (at !== end) refuse(`the file is damaged at byte ${at}`);
      list.push(record);
    }
    return list;
  }
  return readList(Infinity);
}

function readText(text: string): FbxRecord[] {
  let last: FbxRecord = { name: "", values: [], children: [] };
  const open = [last];
  for (const [token] of text.matchAll(/;.*|"[^"]*"|[{}]|[^\s,{}";:]+:?/g)) {
    if (token === "{") open.push(last);
    else if (token === "}") open.pop();
    else if (token.startsWith(";")) continue;
    else if (token.endsWith(":")) {
      last = { name: token.slice(0, -1), values: [], children: [] };
      open.at(-1)?.children.push(last);
    } else last.values.push(token.replaceAll('"', ""));
  }
  return (
    (open.length === 1 && open[0]?.children) ||
    refuse("the file is truncated or damaged: its braces do not match")
  );
}

export function readRecords(bytes: Uint8Array): FbxRecord {
  const binary = textOf(bytes.subarray(0, MAGIC.length)) === MAGIC;
  return { name: "", values: [], children: binary ? readBinary(bytes) : readText(textOf(bytes)) };
}
