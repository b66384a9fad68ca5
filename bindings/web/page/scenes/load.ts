// Making a world from a scene. It is given no `baseUrl`, so no scene can have anything fetched.
import type { LoadOptions, Silt, World } from "silt";
import { messageOf } from "../ui/words.js";
import type { Scene } from "./scene.js";

const MISSING = /cannot read (.+): it is not among the files given/;

export class MissingFiles extends Error {
  constructor(
    readonly names: string[],
    message: string,
  ) {
    super(message);
  }
}

export async function loadWorld(silt: Silt, scene: Scene, options: LoadOptions): Promise<World> {
  const { text, name, files } = scene;
  try {
    return await silt.load(text, { ...options, name, files });
  } catch (error) {
    const first = MISSING.exec(messageOf(error))?.[1];
    if (first === undefined) throw error;
    // silt stops at the first, but the user should hear of them all.
    const { lastPart, matchFiles, namedFiles } = await import("./named_files.js");
    const held = matchFiles(text, files);
    const missing = [first, ...namedFiles(text).filter((file) => !Object.hasOwn(held, file))];
    throw new MissingFiles([...new Set(missing.map(lastPart))], messageOf(error));
  }
}
