// The timeline's bar, under the picture.
import type { Timeline, World } from "silt";
import { find } from "../ui/dom.js";

const bar = find("#scrubber", HTMLInputElement);
const clock = find("#clock", HTMLElement);

export function onScrub(seek: (frame: number) => void): void {
  bar.addEventListener("input", () => seek(bar.valueAsNumber));
}

/** Its handle stays where the user put it, though the nearest frame that is kept may be earlier. */
export function showTimeline(world: World, timeline: Timeline, handle = world.frame): void {
  const { first, reached, checkpoints, bytes, budget } = timeline.info;
  const last = Math.max(world.frames - 1, reached, handle, 1);
  const mib = (size: number): number => Math.ceil(size / 2 ** 20);
  bar.max = String(last);
  bar.valueAsNumber = handle;
  bar.style.setProperty("--first", `${(100 * first) / last}%`);
  bar.style.setProperty("--reached", `${(100 * reached) / last}%`);
  bar.title = `Drag to go back or on. ${checkpoints} checkpoints take ${mib(bytes)} of ${mib(budget)} MiB.`;
  clock.textContent = `${(world.frame / world.fps).toFixed(2)} s`;
  bar.ariaValueText = `frame ${world.frame}, ${clock.textContent}`;
}
