// Recording a PNG sequence.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { DRIFT, expect, test } from "./playground.js";

async function ask(page: Page, job: Record<"Width" | "Height" | "Frames", number>) {
  for (const [name, value] of Object.entries(job)) {
    await page.getByRole("spinbutton", { name }).fill(String(value));
  }
  await page.getByRole("button", { name: "Start", exact: true }).click();
}

test("it records from frame 0, at the chosen size, into a zip", async ({ app, page }) => {
  await app.start(DRIFT);
  await app.step(2);
  await app.button("Record").click();
  const saving = page.waitForEvent("download");
  await ask(page, { Width: 320, Height: 180, Frames: 7 });
  const saved = await saving;
  expect(saved.suggestedFilename()).toBe("test.zip");
  const frames = unzipSync(readFileSync(await saved.path()));
  expect(Object.keys(frames)).toEqual([0, 1, 2, 3, 4, 5, 6].map((k) => `frame_000${k}.png`));
  for (const [frame, png] of Object.values(frames).entries()) {
    expect([16, 20].map((at) => Buffer.from(png).readUInt32BE(at))).toEqual([320, 180]);
    expect((await app.patchOf(png)).x).toBeCloseTo(0.5 + frame / 60 / 1.6, 2);
  }
  await expect(page.locator("#frame")).toHaveText("2");
});

test("it refuses too much, shows progress, and can be cancelled", async ({ app, page }) => {
  const saved: string[] = [];
  page.on("download", (download) => saved.push(download.suggestedFilename()));
  const dialog = page.getByRole("dialog");
  await app.start(DRIFT);
  await app.button("Record").click();
  await expect(dialog).toContainText("1,000 megapixels");
  await ask(page, { Width: 5000, Height: 100, Frames: 1 });
  await expect(dialog).toContainText("from 1 to 4,096");
  await ask(page, { Width: 4000, Height: 2500, Frames: 101 });
  await expect(dialog).toContainText("from 1 to 100 frames");
  await ask(page, { Width: 160, Height: 90, Frames: 10_000 });
  await expect(dialog).toContainText(/Frame \d+ of 10,000/);
  await expect(dialog.getByRole("progressbar")).not.toHaveAttribute("value", "0");
  await app.button("Cancel").click();
  await app.step(1);
  expect(saved).toEqual([]);
});
