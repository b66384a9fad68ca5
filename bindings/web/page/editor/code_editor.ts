// A text editor that runs its text after a pause in typing, and shows problems at their lines.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { locate } from "silt";
import type { Problem } from "../scenes/scene.js";
import { find, make } from "../ui/dom.js";
import { theme } from "./theme.js";

const PAUSE_MS = 700;

interface Options {
  /** The selector of the element that holds `.code` and `.problems`. */
  pane: string;
  label: string;
  language: Extension;
  onEdit(text: string): void;
  /** `asked` is false if typing has merely paused. */
  run(asked: boolean): void;
}

export class CodeEditor {
  readonly #view: EditorView;
  readonly #list: HTMLElement;
  readonly #extensions: Extension;
  /** Each document keeps its own cursor and undo history. */
  readonly #states = new WeakMap<object, EditorState>();
  #document?: object;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly options: Options) {
    this.#list = find(`${options.pane} .problems`, HTMLElement);
    this.#extensions = [
      lineNumbers(),
      lintGutter(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      history(),
      bracketMatching(),
      keymap.of([
        { key: "Mod-Enter", run: () => (this.run(true), true) },
        ...defaultKeymap,
        ...historyKeymap,
        indentWithTab, // CodeMirror lets Tab leave after Esc
      ]),
      options.language,
      theme,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({
        "aria-label": options.label,
        "aria-description": "Press Escape and then Tab to leave the editor.",
      }),
      // Whatever the user turns to next should not be overtaken by this.
      EditorView.domEventObservers({ blur: () => void (this.#timer && this.run(false)) }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        options.onEdit(state.doc.toString());
        this.#cancel();
        this.#timer = setTimeout(() => this.run(false), PAUSE_MS);
      }),
    ];
    this.#view = new EditorView({ parent: find(`${options.pane} .code`, HTMLElement) });
  }

  #cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  run(asked: boolean): void {
    this.#cancel();
    this.options.run(asked);
  }

  show(document: object, text: string): void {
    if (document === this.#document) return;
    this.#cancel();
    if (this.#document) this.#states.set(this.#document, this.#view.state);
    this.#document = document;
    this.#view.setState(
      this.#states.get(document) ?? EditorState.create({ doc: text, extensions: this.#extensions }),
    );
  }

  /** As an edit, which can be undone. */
  replace(text: string): void {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
  }

  /** Marks the lines of `file` that the problems name, and lists them all under the text. */
  report(file: string, problems: Problem[], status: string): void {
    const { doc } = this.#view.state;
    const marks: Diagnostic[] = [];
    const rows = problems.map(({ severity, message }) => {
      const places = locate(message).filter((place) => place.file === file);
      const own = places.map((place) => {
        const line = doc.line(Math.min(Math.max(place.line, 1), doc.lines));
        const from = line.to - line.text.trimStart().length;
        return { from, to: line.to, severity, message: place.message };
      });
      marks.push(...own);
      const [first] = own;
      if (!first) return make("p", { className: severity }, message);
      return make(
        "button",
        { className: severity, onclick: () => this.#goTo(first.from) },
        message,
      );
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
    this.#list.replaceChildren(...rows, make("p", {}, status));
  }

  #goTo(position: number): void {
    this.#view.dispatch({ selection: { anchor: position }, scrollIntoView: true });
    this.#view.focus();
  }
}
