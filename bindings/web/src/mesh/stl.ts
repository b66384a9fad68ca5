// STL, binary or text.
import { checkLimit, type Part, refuse } from "./parts.js";
import { encodingOf, linesOf, numberOf, textOf, wordsOf } from "./text.js";

const HEADER = 84;
const TRIANGLE = 50; // a normal, three corners and two spare bytes

function readText(text: string): number[] {
  const positions: number[] = [];
  let [last, corners] = ["", 0];
  for (const [at, line] of linesOf(text.toLowerCase()).entries()) {
    const words = wordsOf(line);
    last = words[0] ?? last;
    for (let k = 0; !/^(end)?solid/.test(last) && k < words.length; k++) {
      if (words[k] === "vertex") {
        for (const axis of [1, 2, 3]) positions.push(numberOf(words[k + axis], at + 1));
        corners++;
      } else if (words[k] === "endfacet") {
        if (corners !== 3) refuse(`the facet that ends on line ${at + 1} has ${corners} corners`);
        corners = 0;
      }
    }
  }
  return last.startsWith("endsolid") && corners === 0
    ? positions
    : refuse("the file is truncated, or is not STL: it does not end with 'endsolid'");
}

export function readStl(bytes: Uint8Array): Part[] {
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = bytes.length >= HEADER ? data.getUint32(HEADER - 4, true) : 0;
  const spare = bytes.length - HEADER - TRIANGLE * count;
  // A binary file may begin with "solid" too, but the count in its header has a zero byte.
  if (spare !== 0 && (encodingOf(bytes) !== "utf-8" || !bytes.includes(0))) {
    return [{ positions: readText(textOf(bytes)) }];
  }
  if (spare < 0 || spare >= TRIANGLE) {
    const which = spare < 0 ? "fewer" : "more";
    refuse(`the file is truncated, or is not STL: it has ${which} triangles than its header says`);
  }
  checkLimit(count);
  const positions = new Float32Array(9 * count).map((_, i) =>
    data.getFloat32(HEADER + TRIANGLE * Math.floor(i / 9) + 12 + 4 * (i % 9), true),
  );
  return [{ positions }];
}
