// Starts silt, and joins the parts of the page. The editors are fetched when they are first shown.
import { createSilt } from "silt";
import { setUpGallery } from "./gallery/gallery.js";
import { fetchCatalogue, Shelf } from "./gallery/shelf.js";
import { setUpPanel } from "./panel/panel.js";
import { setUpRecording } from "./record/dialog.js";
import { followAddress } from "./scenes/address.js";
import { setUpDropping } from "./scenes/drop.js";
import { Opener } from "./scenes/open.js";
import { setUpSharing } from "./scenes/share.js";
import { Session } from "./session.js";
import { setUpControls } from "./stage/controls.js";
import { Player } from "./stage/player.js";
import { find } from "./ui/dom.js";
import { clearNotices, complain, hideVeil, inform, showVeil } from "./ui/notices.js";
import { setUpShortcuts } from "./ui/shortcuts.js";
import { markTab, setUpTabs, type TabName } from "./ui/tabs.js";
import { messageOf } from "./ui/words.js";

function setUpEditors(session: Session): void {
  const pending = new Map<TabName, () => Promise<void>>([
    ["scene", async () => (await import("./editor/scene_editor.js")).setUpSceneEditor(session)],
    ["glsl", async () => (await import("./editor/glsl_editor.js")).setUpGlslEditor(session)],
  ]);
  setUpTabs((name) => {
    const setUp = pending.get(name);
    pending.delete(name);
    setUp?.().catch((error: unknown) => complain("The editor could not be fetched", error));
  });
  const mark = (): void => markTab("scene", session.scene?.problems[0]?.severity);
  session.on("scene", mark);
  session.on("problems", mark);
}

async function start(): Promise<void> {
  const canvas = find("#canvas", HTMLCanvasElement);
  const [catalogue, silt] = await Promise.all([
    fetchCatalogue(),
    createSilt({
      canvas,
      onWarning: (message) => inform("Warning", message),
      onContextLost() {
        session.lose();
        clearNotices();
        showVeil(
          "The browser has taken the GPU away",
          "The WebGL context was lost. The scene will start again when it is back, with your edits. " +
            "If it does not come back, reload the page.",
        );
      },
      onContextRestored() {
        hideVeil();
        clearNotices();
        session.recover().then(
          (recovered) => recovered || (opener.waiting && opener.open(opener.waiting)),
          (error) => complain("The scene could not start again", error),
        );
      },
    }),
  ]);
  const session = new Session(silt);
  const opener = new Opener(session);
  const shelf = new Shelf(catalogue);
  const player = new Player(session, canvas);
  const { renderer, software } = silt.info;
  const device = find("#device", HTMLElement);
  device.textContent = software ? "No GPU in use" : renderer;
  device.title = renderer;

  setUpControls(player);
  setUpGallery(session, opener, shelf);
  setUpPanel(session);
  setUpEditors(session);
  setUpDropping(session, opener, shelf);
  setUpSharing(session, shelf.files);
  setUpRecording(session, player);
  await followAddress(session, opener, shelf);
  if (!silt.gl.isContextLost()) hideVeil();
}

setUpShortcuts();
start().catch((error: unknown) => {
  document.body.classList.add("failed");
  showVeil("silt cannot run here", messageOf(error));
});
