// Wavefront OBJ. It has no counts and no end mark, so only a broken line gives a cut away.
import { type Materials, readMtl } from "./mtl.js";
import { type Part, type ReadBeside, refuse, vertexColors } from "./parts.js";
import { linesOf, nameOf, numberOf, textOf, wordsOf } from "./text.js";

/** Each statement's line and words. A backslash joins two lines, but not in a comment. */
function* statementsOf(text: string): Generator<[number, string[]]> {
  let begun = "";
  for (const [at, line] of linesOf(text.trimEnd()).entries()) {
    const code = line.replace(/#.*|^\s*mtllib.*/, "").trimEnd();
    if (code.endsWith("\\")) {
      begun += code.slice(0, -1);
    } else {
      yield [at + 1, wordsOf(begun + code)];
      begun = "";
    }
  }
  if (begun) refuse("the file is truncated: its last line is unfinished");
}

/** A face has three corners or more, and they all have the same form. */
function isWholeFace(corners: string[]): boolean {
  const [first = "", last = ""] = [corners[0], corners.at(-1)];
  return (
    corners.length >= 3 && last.split("/").length >= first.split("/").length && /\d$/.test(last)
  );
}

/** A library that is missing has no materials. */
async function materialsOf(text: string, read: ReadBeside): Promise<Materials> {
  const library = nameOf(/^[ \t]*mtllib(.*)/m.exec(text)?.[1] ?? "");
  return readMtl(library, (library && (await read(library).catch(() => null))) || new Uint8Array());
}

export async function readObj(bytes: Uint8Array, readBeside: ReadBeside): Promise<Part[]> {
  const text = textOf(bytes);
  if (text.includes("\0")) refuse("it is not OBJ, which is plain text");
  const [positions, indices, faceSizes]: [number[], number[], number[]] = [[], [], []];
  const [uvs, uvIndices, materials]: [number[], number[], string[]] = [[], [], []];
  const levels: number[] = [];
  let [whole, material] = [true, ""];
  for (const [line, [keyword, ...values]] of statementsOf(text)) {
    if (keyword) whole = keyword !== "f" || isWholeFace(values);
    if (keyword === "v") {
      const weight = values.length === 4 ? numberOf(values[3], line) : 1; // more are a colour
      for (const channel of values.length >= 6 ? [0, 1, 2] : []) {
        levels[positions.length + channel] = numberOf(values[3 + channel], line);
      }
      for (const axis of [0, 1, 2]) positions.push(numberOf(values[axis], line) / weight);
    } else if (keyword === "vt") {
      for (const axis of [0, 1]) uvs.push(Number(values[axis]?.replace(",", ".")) || 0);
    } else if (keyword === "usemtl") {
      material = nameOf(values.join(" "));
    } else if (keyword === "f") {
      for (const corner of values) {
        const [vertex, place] = corner.split("/");
        const [index, uv] = [numberOf(vertex, line), Number(place)];
        uvIndices.push(uv < 0 ? uvs.length / 2 + uv : uv - 1);
        indices.push(index < 0 ? positions.length / 3 + index : index - 1);
      }
      faceSizes.push(values.length);
      materials.push(material);
    }
  }
  if (!whole) refuse("the file is truncated: its last line is unfinished");
  const { images, colors } = await materialsOf(text, readBeside);
  return [
    {
      positions,
      indices,
      faceSizes,
      uvAt:
        uvs.length === 0
          ? undefined
          : (corner, _, axis) => uvs[2 * (uvIndices[corner] ?? NaN) + axis],
      colorAt: vertexColors(levels),
      tintOf: (face) => colors.get(materials[face] ?? ""),
      imageOf: (face) => images.get(materials[face] ?? ""),
    },
  ];
}
