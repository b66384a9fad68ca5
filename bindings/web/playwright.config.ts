import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";
import fc from "fast-check";
import { BUILD } from "./tests/support.js";

// The tests try the same cases every time. `make fuzz` looks for new ones.
if (!process.env.FUZZ_SECONDS) fc.configureGlobal({ seed: 1 });

// With a display, ANGLE runs on Mesa, which is five times as fast as its own SwiftShader.
const angle = process.env.DISPLAY
  ? ["--use-angle=gl-egl", "--ignore-gpu-blocklist", "--enable-gpu"]
  : ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

export default defineConfig({
  testDir: "tests",
  outputDir: `${BUILD}/tests/web`,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  workers: 1,
  reporter: "list",
  use: {
    launchOptions: {
      executablePath:
        process.env.CHROMIUM ??
        execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
      args: ["--use-gl=angle", ...angle],
    },
  },
});
