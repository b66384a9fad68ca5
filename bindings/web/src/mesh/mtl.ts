// The images and colours in an OBJ file's library of materials.
import { linesOf, nameOf, textOf, wordsOf } from "./text.js";

/** Such as `-s 1 1 1` and `-clamp on`. They come before the name, which may have spaces. */
function skipOptions(rest: string): string {
  let at = 0;
  for (const { 0: spaced, 1: word = "" } of rest.matchAll(/(\S+)[ \t]+/gy)) {
    if (!word.startsWith("-") && !(at > 0 && /^([\d.+e-]+|on|off)$/i.test(word))) break;
    at += spaced.length;
  }
  return rest.slice(at);
}

export interface Materials {
  images: Map<string, string>;
  colors: Map<string, number[]>;
}

/** Each image is as seen from the mesh. What cannot be understood is passed over. */
export function readMtl(library: string, bytes: Uint8Array): Materials {
  const images = new Map<string, string>();
  const colors = new Map<string, number[]>();
  const folder = library.slice(0, library.lastIndexOf("/") + 1);
  let material: string | undefined;
  for (const line of linesOf(textOf(bytes))) {
    const [, keyword = "", rest = ""] = /^(\S+)[ \t]+(.*)/.exec(line.trim()) ?? [];
    if (keyword.toLowerCase() === "newmtl") material = nameOf(rest);
    if (keyword.toLowerCase() === "kd" && material !== undefined && !colors.has(material)) {
      const [red = NaN, green = red, blue = green] = wordsOf(rest)
        .map(Number)
        .filter(Number.isFinite);
      if (/^[\d.+-]/.test(rest) && red >= 0) colors.set(material, [red, green, blue]);
    }
    if (keyword.toLowerCase() === "map_kd" && material !== undefined && !images.has(material)) {
      const name = nameOf(skipOptions(rest));
      images.set(material, name.startsWith("/") ? name : folder + name);
    }
  }
  return { images, colors };
}
