// What to do with files that arrive together: run a scene, complete one, or make one up.
import type { FileData } from "silt";
import { switchSolver } from "../panel/solvers.js";
import type { Session } from "../session.js";
import { inform } from "../ui/notices.js";
import { showTab } from "../ui/tabs.js";
import { matchFiles, namedFiles } from "./named_files.js";
import type { Opener } from "./open.js";
import { newScene, type Scene } from "./scene.js";
import { starterScene } from "./starter.js";

type Files = Record<string, FileData>;

const MAX_SCENE_MEGABYTES = 4;

/** The encodings that silt reads: UTF-16 by its mark or its zeros, UTF-8, or else Windows-1252. */
async function textOf(file: File): Promise<string> {
  if (file.size > MAX_SCENE_MEGABYTES * 2 ** 20) {
    throw new Error(`this page takes scenes of up to ${MAX_SCENE_MEGABYTES} MB.`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const [first, second] = bytes;
  const big = (first === 0xfe && second === 0xff) || first === 0;
  const little = (first === 0xff && second === 0xfe) || second === 0;
  try {
    const encoding = big ? "utf-16be" : little ? "utf-16le" : "utf-8";
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

const errorOf = ({ problems: [first] }: Scene): string =>
  first?.severity === "error" ? first.message : "";

const hasMesh = ({ text }: Scene): boolean =>
  namedFiles(text).some((name) => /\.(obj|ply|gltf|glb|fbx)$/i.test(name));

/** Gives a scene the files, if it names any. One that runs keeps its own if the new ones fail. */
async function complete(scene: Scene, files: Files, opener: Opener): Promise<boolean> {
  const named = matchFiles(scene.text, files);
  const error = errorOf(scene);
  const asked = Object.keys(files).some((name) => error.includes(name)); // such as a glTF's buffer
  // A mesh names its own materials and images.
  const dressing = Object.keys(files).every((name) => /\.(mtl|png|jpe?g)$/i.test(name));
  if (Object.keys(named).length === 0 && !asked && !(dressing && hasMesh(scene))) return false;
  const { files: before, problems } = scene;
  scene.files = { ...before, ...files, ...named };
  if (!(await opener.open(scene)) && !error) Object.assign(scene, { files: before, problems });
  return true;
}

export async function takeFiles(
  given: File[],
  session: Session,
  opener: Opener,
  common: Files,
): Promise<void> {
  const scenes = given.filter(({ name }) => /\.(ya?ml|json)$/i.test(name));
  const solvers = given.filter(({ name }) => /\.wasm$/i.test(name));
  const rest = given.filter((file) => !scenes.includes(file) && !solvers.includes(file));
  // Read now: a File that changes on disk can no longer be read, and the scene may be loaded again.
  const files: Files = Object.fromEntries(
    await Promise.all(rest.map(async (file) => [file.name, await file.arrayBuffer()] as const)),
  );
  const loaded = [];
  for (const file of solvers) loaded.push(await session.silt.loadSolver(file));

  const [first] = scenes;
  if (first) {
    const text = (await textOf(first)).replace(/\r\n?/g, "\n");
    const held = { ...common, ...session.scene?.files, ...files, ...matchFiles(text, files) };
    const opened = await opener.open(newScene(first.name, text, { files: held }));
    if (opened && scenes.length > 1) inform(`Opened ${first.name}`, "One scene runs at a time.");
    return;
  }
  const candidates = [opener.waiting, session.scene].filter((scene) => scene !== undefined);
  if (rest.length > 0) {
    for (const scene of candidates) {
      if (await complete(scene, files, opener)) return session.emit("problems");
    }
    const scene = await starterScene(session.silt, rest, { ...common, ...files });
    if (await opener.open(scene)) showTab("scene");
    return;
  }
  const [solver] = loaded;
  const group = session.running?.world.groups[0];
  if (!solver) return;
  const wanting = candidates.find((scene) => errorOf(scene).includes(`'${solver.name}'`));
  if (wanting) await opener.open(wanting);
  else if (group) await switchSolver(session, group, solver);
}
