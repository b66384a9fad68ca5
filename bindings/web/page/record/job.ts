// What to record, and how much of it a browser can be asked for.
import { counted } from "../ui/words.js";

export interface Job {
  width: number;
  height: number;
  frames: number;
  transparent: boolean;
}

const MAX_SIDE = 4096;
const MAX_FRAMES = 10_000;
/** The zip is held until it is done, and at four bytes a pixel this stays within a zip's 4 GiB. */
const MAX_MEGAPIXELS = 1000;

export const STATED_LIMITS =
  `Up to ${counted(MAX_SIDE)} pixels a side, ${counted(MAX_FRAMES)} frames, ` +
  `and ${counted(MAX_MEGAPIXELS)} megapixels in all.`;

/** Why it cannot be done, if it cannot. */
export function refusal({ width, height, frames }: Job): string | undefined {
  const within = (value: number, most: number): boolean =>
    Number.isInteger(value) && value >= 1 && value <= most;
  if (!within(width, MAX_SIDE) || !within(height, MAX_SIDE)) {
    return `The width and the height must be whole numbers from 1 to ${counted(MAX_SIDE)}.`;
  }
  const most = Math.min(MAX_FRAMES, Math.floor((MAX_MEGAPIXELS * 1e6) / (width * height)));
  if (within(frames, most)) return undefined;
  return `At this size, record from 1 to ${counted(most)} frames. For more, use the silt command.`;
}
