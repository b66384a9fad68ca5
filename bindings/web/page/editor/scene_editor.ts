// The Scene tab.
import { yaml } from "@codemirror/lang-yaml";
import type { Session } from "../session.js";
import { download, find, onClick } from "../ui/dom.js";
import { clearNotices } from "../ui/notices.js";
import { CodeEditor } from "./code_editor.js";

function statusOf({ scene, running }: Session): string {
  if (scene?.problems[0]?.severity === "error") {
    if (!running) return "Nothing is running.";
    return running.scene === scene
      ? "The last good version is still running."
      : `${running.scene.title} is still running.`;
  }
  return scene?.tuning.size
    ? "Running, with your changes under Parameters."
    : "Running. Edits take effect as you type.";
}

export function setUpSceneEditor(session: Session): void {
  const editor = new CodeEditor({
    pane: "#scene",
    label: "Scene",
    language: yaml(),
    onEdit(text) {
      if (session.scene) session.scene.text = text;
      session.emit("edit");
    },
    run(asked) {
      const { scene } = session;
      if (!scene) return;
      if (asked) scene.linked = false;
      // A radius that is half typed can mean millions of particles, so only Run goes past the limits.
      // A failure shows among the scene's problems.
      session.run(scene, !asked).then(clearNotices, () => undefined);
    },
  });
  const update = (): void => {
    const { scene } = session;
    if (!scene) return;
    find("#scene-name", HTMLElement).textContent = scene.name;
    editor.show(scene, scene.text);
    editor.report(scene.name, scene.problems, statusOf(session));
  };

  for (const event of ["scene", "problems", "tuning"] as const) session.on(event, update);
  onClick("#scene-run", () => editor.run(true));
  onClick("#scene-save", () => {
    const { scene } = session;
    if (scene) download(scene.name, new Blob([scene.text], { type: "application/yaml" }));
  });
  update();
}
