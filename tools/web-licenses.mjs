// web-licenses.mjs METAFILE.json...: prints the licences of what is compiled into silt.wasm, and of
// each npm package that esbuild put into these bundles.
import { readdirSync, readFileSync } from "node:fs";

const read = (path) => readFileSync(path, "utf8").trim();

const copyright = (debianPackage) => read(`/usr/share/doc/${debianPackage}/copyright`);

// The rest of Debian's file is about Emscripten's tests and tools, which are in no module.
function emscripten() {
  const wanted = copyright("emscripten")
    .split("\n\n")
    .filter((paragraph) => /^(Files:\s+\*|License: Expat)\n/.test(paragraph));
  if (wanted.length < 2) throw new Error("Emscripten's licence is not in its copyright file");
  return wanted.join("\n\n");
}

function packagesIn(metafile) {
  return Object.values(JSON.parse(read(metafile)).outputs)
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, input]) => input.bytesInOutput > 0)
    .flatMap(([path]) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
}

function noticeOf(folder) {
  const { name, version } = JSON.parse(read(`${folder}/package.json`));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file`);
  return [`${name} ${version}`, files.map((file) => read(`${folder}/${file}`)).join("\n\n")];
}

const folders = new Set(process.argv.slice(2).flatMap(packagesIn));
const notices = [
  ["silt", read("LICENSE")],
  ["Emscripten", emscripten()],
  ["musl", read("/usr/share/emscripten/system/lib/libc/musl/COPYRIGHT")],
  ["libyaml", copyright("libyaml-dev")],
  ["libdeflate", copyright("libdeflate-dev")],
  ["stb", copyright("libstb-dev")],
  ["cglm", copyright("libcglm-dev")],
  ["glad", copyright("python3-glad")],
  ...[...folders].sort().map(noticeOf),
];

console.log("The licences of silt, and of the code that this build of it includes.");
for (const [title, text] of notices) console.log(`\n${"=".repeat(80)}\n${title}\n\n${text}`);
