// The scenes to choose from: the examples, and the user's own, which last as long as the tab.
import type { FileData } from "silt";
import { newScene, type Scene } from "../scenes/scene.js";

/** gallery.json, as scripts/gallery.ts writes it. */
export interface Catalogue {
  examples: { id: string; title: string; text: string }[];
  /** What the examples read. Any scene may name these. */
  files: Record<string, string>;
  /** Likewise those that are not text, in base 64. */
  images: Record<string, string>;
}

type Stored = Pick<Scene, "name" | "text" | "title" | "linked">;

const KEY = `silt:${location.pathname}`;

export async function fetchCatalogue(): Promise<Catalogue> {
  const response = await fetch("page/gallery.json");
  if (!response.ok) throw new Error(`page/gallery.json: the server says ${response.status}`);
  return (await response.json()) as Catalogue;
}

export class Shelf {
  readonly examples: Scene[];
  readonly own: Scene[] = [];
  readonly files: Record<string, FileData>;

  constructor(private readonly catalogue: Catalogue) {
    const files: Record<string, FileData> = (this.files = { ...catalogue.files });
    for (const [name, encoded] of Object.entries(catalogue.images))
      files[name] = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
    this.examples = catalogue.examples.map((example) => this.#fresh(example));
    try {
      const stored = JSON.parse(sessionStorage.getItem(KEY) ?? "[]") as Stored[];
      this.own = stored.map(({ name, text, ...rest }) => newScene(name, text, { ...rest, files }));
    } catch {
      // A browser may refuse storage. The scenes then last until the page is left.
    }
  }

  #fresh({ id, title, text }: Catalogue["examples"][number]): Scene {
    return newScene(`${id}.yaml`, text, { title, example: id, files: this.files });
  }

  /** Makes a scene the user's own. An example is put back as it was. It gives true if that is new. */
  keep(scene: Scene): boolean {
    const index = this.examples.indexOf(scene);
    const example = this.catalogue.examples[index];
    if (example) {
      this.examples[index] = this.#fresh(example);
      scene.title += ", edited";
      delete scene.example;
    }
    const added = !this.own.includes(scene);
    if (added) {
      const twin = this.own.findIndex((own) => own.text === scene.text && own.name === scene.name);
      if (twin >= 0) this.own.splice(twin, 1);
      this.own.unshift(scene);
    }
    const stored = this.own.map(({ name, text, title, linked }) => ({ name, text, title, linked }));
    try {
      sessionStorage.setItem(KEY, JSON.stringify(stored));
    } catch {
      // As above, or it is full.
    }
    return added;
  }
}
