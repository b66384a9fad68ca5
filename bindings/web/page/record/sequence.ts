// A world's frames as PNGs in a zip, named as `silt record` names them. Frame 0 is the start.
import { Zip, ZipPassThrough } from "fflate";
import type { Picture, View, World } from "silt";
import type { Job } from "./job.js";

async function encode({ width, height, data }: Picture): Promise<Uint8Array> {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d", { willReadFrequently: true }); // so, not on the GPU
  if (!context) throw new Error("there is not enough memory for a picture of this size");
  context.putImageData(new ImageData(data, width, height), 0, 0);
  const png = await canvas.convertToBlob({ type: "image/png" });
  return new Uint8Array(await png.arrayBuffer());
}

export async function recordSequence(
  world: World,
  { frames, ...picture }: Job,
  camera: Partial<View>,
  signal: AbortSignal,
  onProgress: (done: number) => void,
): Promise<Blob> {
  const parts: Blob[] = []; // a browser can keep these on disk
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    parts.push(new Blob([chunk]));
  });
  for (let frame = 0; frame < frames; frame++) {
    signal.throwIfAborted();
    if (frame > 0) world.step();
    await world.whenReady();
    const png = await encode(await world.capture({ ...camera, ...picture }));
    const file = new ZipPassThrough(`frame_${String(frame).padStart(4, "0")}.png`);
    zip.add(file);
    file.push(png, true);
    onProgress(frame + 1);
  }
  signal.throwIfAborted();
  zip.end();
  return new Blob(parts, { type: "application/zip" });
}
