// What steers the player: the buttons under the picture, and input on it.
import { onClick } from "../ui/dom.js";
import { attachKeys } from "./canvas_keys.js";
import { Hand } from "./hand.js";
import type { Player } from "./player.js";
import { attachPointer } from "./pointer.js";
import { onScrub } from "./scrubber.js";

export function setUpControls(player: Player): void {
  const hand = new Hand(player);
  attachPointer(player, hand);
  attachKeys(player, hand);
  onScrub((frame) => player.seek(frame));
  onClick("#play", () => (player.paused = !player.paused));
  onClick("#step", () => player.stepOnce());
  onClick("#restart", () => player.restart());
  onClick("#home", () => player.attempt(({ camera }) => (camera.moved = undefined)));
}
