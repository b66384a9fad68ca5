// The Record dialog. It records a copy of the world, and leaves the one on the page as it is.
import { type Scene, stemOf } from "../scenes/scene.js";
import type { Session } from "../session.js";
import type { Player } from "../stage/player.js";
import { download, find, onClick } from "../ui/dom.js";
import { inform } from "../ui/notices.js";
import { counted, messageOf, sentence } from "../ui/words.js";
import { type Job, refusal, STATED_LIMITS } from "./job.js";

const dialog = find("#record-dialog", HTMLDialogElement);
const progress = find("#record-progress", HTMLProgressElement);
const field = (name: keyof Job): HTMLInputElement => find(`#record-${name}`, HTMLInputElement);

function say(text: string, isError = false): void {
  const note = find("#record-note", HTMLElement);
  note.textContent = text;
  note.className = isError ? "error" : "";
}

function showBusy(busy: boolean): void {
  if (busy) find("#record-cancel", HTMLElement).focus();
  find("#record-fields", HTMLFieldSetElement).disabled = busy;
  find("#record-start", HTMLButtonElement).disabled = busy;
  progress.hidden = !busy;
  progress.value = 0;
}

async function record(
  session: Session,
  player: Player,
  job: Job,
  stop: AbortSignal,
): Promise<void> {
  const name = `${stemOf(session.running?.scene.name ?? "frames")}.zip`;
  const camera = player.rig?.camera.moved ?? {};
  const { recordSequence } = await import("./sequence.js");
  const world = await session.copy();
  try {
    const zip = await recordSequence(world, job, camera, stop, (done) => {
      progress.value = done / job.frames;
      if (!stop.aborted) say(`Frame ${counted(done)} of ${counted(job.frames)}`);
    });
    download(name, zip);
    dialog.close();
    inform(`Saved ${name}`, `${counted(job.frames)} frames, ${(zip.size / 1e6).toFixed(1)} MB`);
  } finally {
    world.dispose();
  }
}

export function setUpRecording(session: Session, player: Player): void {
  let recording: AbortController | undefined;
  let filledFor: Scene | undefined;

  const start = async (): Promise<void> => {
    const job = {
      width: field("width").valueAsNumber,
      height: field("height").valueAsNumber,
      frames: field("frames").valueAsNumber,
      transparent: field("transparent").checked,
    };
    const reason = refusal(job);
    if (reason) return say(reason, true);
    const { signal } = (recording = new AbortController());
    showBusy((player.suspended = true));
    say("Starting…");
    try {
      await record(session, player, job, signal);
    } catch (error) {
      if (!signal.aborted) say(sentence(messageOf(error)), true);
    } finally {
      showBusy((player.suspended = false));
    }
  };

  onClick("#record", () => {
    if (!session.running) return;
    const { world, scene } = session.running;
    if (filledFor !== scene) {
      [field("width").valueAsNumber, field("height").valueAsNumber] = world.size;
      field("frames").valueAsNumber = world.frames;
      field("transparent").checked = world.view().transparent;
      filledFor = scene;
    }
    say(STATED_LIMITS);
    dialog.showModal();
  });
  find("#record-form", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    void start();
  });
  dialog.addEventListener("close", () => recording?.abort());
}
