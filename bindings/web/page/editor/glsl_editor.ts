// The GLSL tab: the files of the solvers that are running.
import { indentUnit, StreamLanguage } from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import type { Group, Solver } from "silt";
import type { Problem } from "../scenes/scene.js";
import type { Session } from "../session.js";
import { find, make, onClick } from "../ui/dom.js";
import { markTab } from "../ui/tabs.js";
import { messageOf } from "../ui/words.js";
import { CodeEditor } from "./code_editor.js";

interface Source {
  solver: Solver;
  file: string;
  original: string;
  text: string;
  problems: Problem[];
}

class GlslEditor {
  /** Every file seen so far. An edit stays with its solver from scene to scene. */
  readonly #known: Source[] = [];
  #listed: { source: Source; group: Group }[] = [];
  #current?: Source;
  readonly #menu = find("#glsl-file", HTMLSelectElement);
  readonly #editor = new CodeEditor({
    pane: "#glsl",
    label: "GLSL",
    language: [StreamLanguage.define(shader), indentUnit.of("    ")],
    onEdit: (text) => this.#current && (this.#current.text = text),
    run: () => this.#compile(),
  });

  constructor(private readonly session: Session) {
    this.#menu.addEventListener("change", () =>
      this.#show(this.#listed[this.#menu.selectedIndex]?.source),
    );
    onClick("#glsl-run", () => this.#editor.run(true));
    onClick("#glsl-revert", () => {
      if (this.#current) this.#editor.replace(this.#current.original);
      this.#editor.run(true);
    });
    session.on("world", () => this.#list());
    session.on("solver", () => this.#list());
    this.#list();
  }

  #sourceOf(solver: Solver, file: string, text: string): Source {
    let source = this.#known.find((known) => known.solver === solver && known.file === file);
    if (!source) this.#known.push((source = { solver, file, original: text, text, problems: [] }));
    return source;
  }

  #list(): void {
    const groups = this.session.running?.world.groups ?? [];
    const bySolver = new Map(groups.map((group) => [group.solver, group]));
    this.#listed = [...bySolver].flatMap(([solver, group]) =>
      Object.entries(group.sources).map(([file, text]) => ({
        source: this.#sourceOf(solver, file, text),
        group,
      })),
    );
    const sources = this.#listed.map(({ source }) => source);
    const label = ({ solver, file }: Source): string =>
      bySolver.size > 1 ? `${solver.name}: ${file}` : file;
    this.#menu.replaceChildren(...sources.map((source) => make("option", {}, label(source))));
    this.#show(
      sources.find((source) => source === this.#current) ??
        sources.find(({ solver, file }) => file === `${solver.name}.glsl`) ??
        sources[0],
    );
  }

  #show(source: Source | undefined): void {
    if (!source) return;
    this.#current = source;
    this.#menu.selectedIndex = this.#listed.findIndex((listed) => listed.source === source);
    const { solver, file, text, original, problems } = source;
    const status =
      problems.length > 0
        ? "The last good version is still running."
        : text === original
          ? "Edits take effect as you type, and keep the particles."
          : `Your version is running, in every scene that uses ${solver.name}.`;
    this.#editor.show(source, text);
    this.#editor.report(file, problems, status);
    const sources = this.#listed.map((listed) => listed.source);
    const edited = sources.some((any) => any.text !== any.original);
    const broken = sources.some((any) => any.problems.length > 0);
    markTab("glsl", broken ? "error" : edited ? "edited" : undefined);
  }

  #compile(): void {
    const listed = this.#listed.find(({ source }) => source === this.#current);
    if (!listed) return;
    const { source, group } = listed;
    try {
      if (group.sources[source.file] !== source.text) {
        group.setSource(source.file, source.text === source.original ? null : source.text);
        this.session.emit("source");
      }
      source.problems = [];
    } catch (error) {
      source.problems = [{ severity: "error", message: messageOf(error) }];
    }
    this.#show(source);
  }
}

export function setUpGlslEditor(session: Session): void {
  new GlslEditor(session);
}
