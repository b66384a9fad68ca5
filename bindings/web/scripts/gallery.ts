// Makes the page's gallery from the examples. Run it in the repository's root:
//   gallery scenes FOLDER CATALOGUE    writes each scene into the folder, and gallery.json
//   gallery thumbnails FOLDER TO SILT  has the native command draw those that have changed
import { isUtf8 } from "node:buffer";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isMap, isNode, parse, parseDocument } from "yaml";
import { type Example, EXAMPLES } from "../page/gallery/examples.js";
import { namedFiles } from "../page/scenes/named_files.js";

/** Changes one value in place, or adds a key to a map, and leaves the rest of the text as it is. */
function setKey(text: string, key: string, value: string): string {
  const document = parseDocument(text);
  const path = key.split(".");
  const node = document.getIn(path, true);
  if (isNode(node) && node.range) {
    return text.slice(0, node.range[0]) + value + text.slice(node.range[1]);
  }
  const map = document.getIn(path.slice(0, -1), true);
  const last = isMap(map) && map.items.at(-1)?.key;
  if (!isMap(map) || !isNode(last) || !last.range) throw new Error(`there is no place for ${key}`);
  const at = last.range[0];
  const separator = map.flow ? ", " : text.slice(text.lastIndexOf("\n", at), at);
  return `${text.slice(0, at)}${path.at(-1)}: ${value}${separator}${text.slice(at)}`;
}

const pathOf = ({ id, path }: Example): string => path ?? `examples/${id}.yaml`;

function derive(example: Example): string {
  let text = readFileSync(pathOf(example), "utf8");
  for (const [key, value] of Object.entries(example.changes)) {
    text = setKey(text, key, String(value));
  }
  const [first, ...rest] = text.trimEnd().split("\n");
  const about = example.about ? `# ${example.about}` : first;
  return [about, `# This is ${pathOf(example)}, made lighter for the browser.`, ...rest, ""].join(
    "\n",
  );
}

function writeIfChanged(path: string, contents: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  if (!existsSync(path) || !readFileSync(path).equals(Buffer.from(contents)))
    writeFileSync(path, contents);
}

function writeScenes(folder: string, catalogue: string): void {
  const files: Record<string, string> = {};
  const images: Record<string, string> = {};
  const examples = EXAMPLES.map((example) => {
    const text = derive(example);
    writeIfChanged(join(folder, `${example.id}.yaml`), text);
    for (const name of namedFiles(text)) {
      const bytes = readFileSync(join(dirname(pathOf(example)), name));
      if (isUtf8(bytes)) files[name] = bytes.toString();
      else images[name] = bytes.toString("base64");
      writeIfChanged(join(folder, name), bytes);
    }
    return { id: example.id, title: example.title, text };
  });
  mkdirSync(dirname(catalogue), { recursive: true });
  writeFileSync(catalogue, JSON.stringify({ examples, files, images }));
}

/** A machine with no OpenGL still builds the page, whose cards then have no pictures. */
function drawThumbnails(folder: string, to: string, silt: string): void {
  mkdirSync(to, { recursive: true });
  for (const { id, poster } of EXAMPLES) {
    const [scene, picture] = [join(folder, `${id}.yaml`), join(to, `${id}.png`)];
    if (existsSync(picture) && statSync(picture).mtimeMs > statSync(scene).mtimeMs) continue;
    const frame = Math.round(poster * (parse(readFileSync(scene, "utf8")).fps ?? 60));
    const options = `--frames ${frame}:${frame} --size 272x153 --supersample 2 --force --quiet`;
    const words = ["record", scene, "-o", picture, ...options.split(" ")];
    const { status } = spawnSync(silt, words, { stdio: "inherit" });
    if (status !== 0) console.warn(`The gallery will have no picture of ${id}.`);
  }
}

const [job, folder = "", to = "", silt = ""] = process.argv.slice(2);
if (job === "scenes") writeScenes(folder, to);
else drawThumbnails(folder, to, silt);
