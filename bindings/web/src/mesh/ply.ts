// PLY, as text or binary of either byte order.
import { type Part, refuse, vertexColors } from "./parts.js";
import { encodingOf, linesOf, nameOf, numberOf, textOf, wordsOf } from "./text.js";

type Type = `${"Int" | "Uint"}${8 | 16 | 32}` | `Float${32 | 64}`;
// prettier-ignore
const TYPES = new Map<string | undefined, Type>(
  Object.entries({
    char: "Int8", uchar: "Uint8", short: "Int16", ushort: "Uint16",
    int: "Int32", uint: "Uint32", float: "Float32", double: "Float64",
  } as const).flatMap(([name, type]) => [[name, type], [type.toLowerCase(), type]]),
);

const UV_AXES = new Map(
  ["u", "v", "s", "t", "texture_u", "texture_v"].map((name, i) => [name, i % 2]),
);

const CHANNELS = new Map(["red", "green", "blue", "r", "g", "b"].map((name, i) => [name, i % 3]));
const WHITES: Partial<Record<Type, number>> = { Uint8: 255, Uint16: 65535 };

interface Element {
  name: string;
  rows: number;
  properties: { name: string; type: Type; countType?: Type }[];
}

/** Starts the next row, and gives what reads each of its values. That gives nothing past the end. */
type Rows = () => (type: Type) => number | undefined;

function elementsOf(header: string[]): Element[] {
  const elements: Element[] = [];
  for (const line of header) {
    const [keyword, ...words] = wordsOf(line);
    const fail = (): never => refuse(`cannot understand '${line.trim()}' in the header`);
    const typeOf = (word?: string): Type => TYPES.get(word) ?? fail();
    if (keyword === "element") {
      const [name = "", rows = ""] = words;
      elements.push({ name, rows: /^\d+$/.test(rows) ? Number(rows) : fail(), properties: [] });
    } else if (keyword === "property") {
      const countType = words[0] === "list" ? typeOf(words.splice(0, 2)[1]) : undefined;
      const property = { type: typeOf(words[0]), name: words[1] ?? fail(), countType };
      (elements.at(-1) ?? fail()).properties.push(property);
    }
  }
  return elements;
}

function textRows(lines: string[], at: number): Rows {
  return () => {
    while (lines[at]?.trim() === "") at++;
    const words = wordsOf(lines[at++] ?? "").values();
    return () => {
      const word = words.next().value;
      // Normals may be "nan", and they are not used.
      return word === undefined ? word : /nan|inf|#/i.test(word) ? NaN : numberOf(word, at);
    };
  };
}

function binaryRows(bytes: Uint8Array, at: number, littleEndian: boolean): Rows {
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const next = (type: Type): number | undefined => {
    const size = type.endsWith("8") ? 1 : Number(type.slice(-2)) / 8;
    at += size;
    return at <= bytes.length ? data[`get${type}`](at - size, littleEndian) : undefined;
  };
  return () => next;
}

function readBody(elements: Element[], nextRow: Rows): Part {
  const [positions, indices, faceSizes]: [number[], number[], number[]] = [[], [], []];
  const [vertexUvs, cornerUvs]: [number[], number[]] = [[], []];
  const levels: number[] = [];
  for (const { name, rows, properties } of elements) {
    for (let row = 0; row < rows; row++) {
      const cut = (): never =>
        refuse(`the file is truncated: ${name} ${row + 1} of ${rows} is not all there`);
      const next = properties.length > 0 ? nextRow() : cut();
      const point = { x: 0, y: 0, z: 0 };
      for (const { name: property, type, countType } of properties) {
        const count = countType ? (next(countType) ?? cut()) : 1;
        const corners = name === "face" && /^vertex_ind(ex|ices)$/.test(property);
        const axis = name === "vertex" ? UV_AXES.get(property) : undefined;
        const channel = name === "vertex" ? CHANNELS.get(property) : undefined;
        if (!Number.isInteger(count) || count < 0) cut();
        if (corners) faceSizes.push(count);
        for (let k = 0; k < count; k++) {
          const value = next(type) ?? cut();
          if (corners) indices.push(value);
          if (channel !== undefined) levels[3 * row + channel] = value / (WHITES[type] ?? 1);
          if (axis !== undefined) vertexUvs[2 * row + axis] = value;
          if (name === "face" && property === "texcoord") cornerUvs.push(value);
          if (property === "x" || property === "y" || property === "z") point[property] = value;
        }
      }
      if (name === "vertex") positions.push(point.x, point.y, point.z);
    }
  }
  const part: Part = { positions, indices, faceSizes, colorAt: vertexColors(levels) };
  if (vertexUvs.length > 0) part.uvAt = (_, vertex, axis) => vertexUvs[2 * vertex + axis];
  if (cornerUvs.length === 2 * indices.length)
    part.uvAt = (corner, _, axis) => cornerUvs[2 * corner + axis];
  return part;
}

export function readPly(file: Uint8Array): Part[] {
  const bytes = encodingOf(file) === "utf-8" ? file : new TextEncoder().encode(textOf(file));
  // In Latin-1, each byte is one character.
  const start = new TextDecoder("latin1").decode(bytes.subarray(0, 1 << 20));
  const end =
    /^[ \t]*end_header[ \t]*(\r\n?|\n)/m.exec(start) ??
    refuse("the file is truncated, or is not PLY: it has no 'end_header'");
  const header = linesOf(start.slice(0, end.index));
  const format =
    /^[ \t]*format\s+(ascii|binary_little|binary_big)/m.exec(header.join("\n"))?.[1] ??
    refuse("its header names no format that PLY has");
  const rows =
    format === "ascii"
      ? textRows(linesOf(textOf(bytes)), header.length)
      : binaryRows(bytes, end.index + end[0].length, format === "binary_little");
  const comments = textOf(bytes.subarray(0, end.index));
  const image = nameOf(/comment TextureFile(.*)/.exec(comments)?.[1] ?? "");
  return [{ ...readBody(elementsOf(header), rows), imageOf: () => image }];
}
