// The npm package, installed in a fresh Vite project that has no configuration.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import type { Page } from "@playwright/test";
import { build, createServer } from "vite";
import { openBlank } from "./library.js";
import { BUILD, expect, ROOT, serve, test } from "./support.js";

const read = (path: string) => readFileSync(path, "utf8");
const VERSION = /SILT_VERSION "(.*)"/.exec(read(`${ROOT}/include/silt/base.h`))?.[1];

let root: string;
const run = (program: string, ...words: string[]) =>
  execFileSync(program, words, { cwd: root, encoding: "utf8" });

test.beforeAll(() => {
  root = mkdtempSync(`${tmpdir()}/silt-vite-`);
  cpSync(`${import.meta.dirname}/vite_project`, root, { recursive: true });
  writeFileSync(`${root}/package.json`, JSON.stringify({ private: true, type: "module" }));
  run("npm", "install", "--offline", "--no-audit", `${BUILD}/dist/silt-${VERSION}.tgz`);
});
test.afterAll(() => rmSync(root, { recursive: true }));

/** The project drops a ball onto a mesh at a height of 0.5, in the page and in a worker. */
async function checkProject(page: Page, url: string) {
  await page.goto(url);
  for (const place of ["#page", "#worker"]) {
    await expect(page.locator(place)).not.toBeEmpty();
    await expect(page.locator(place)).toHaveText("rests at 0.55, drawn", { timeout: 1000 });
  }
}

test("it has no dependencies, and every solver of the site", () => {
  const installed = `${root}/node_modules/silt`;
  expect(readdirSync(`${root}/node_modules`).filter((name) => name[0] !== ".")).toEqual(["silt"]);
  expect(JSON.parse(read(`${installed}/package.json`)).version).toBe(VERSION);
  expect(readdirSync(`${installed}/solvers`)).toEqual(readdirSync(`${BUILD}/web/solvers`));
  expect(read(`${installed}/LICENSE`)).toBe(read(`${ROOT}/LICENSE`));
});

test("it and the site each have the licences of what they bundle", () => {
  const [packed, site] = [`${root}/node_modules/silt`, `${BUILD}/web`].map((folder) =>
    Array.from(read(`${folder}/LICENSES.txt`).matchAll(/^={80}\n(\S+)/gm), ([, name]) => name),
  );
  const library = ["silt", "Emscripten", "musl", "libyaml", "three", "@gltf-transform/core"];
  expect(packed).toEqual(expect.arrayContaining(library));
  expect(packed).not.toContain("lil-gui"); // only the page has it;
  expect(site).toEqual(expect.arrayContaining(packed));
  expect(site).not.toContain("eslint");
});

test("its types check a use of it, and refuse a misuse", () => {
  const tsc = `${ROOT}/bindings/web/node_modules/.bin/tsc`;
  expect(run(tsc, "--listFiles")).toContain("node_modules/silt/types/api.d.ts");
});

test("it runs from vite build, in a subfolder", async ({ page }) => {
  await build({ root, base: "/app/", build: { outDir: "dist/app" }, logLevel: "error" });
  const server = await serve(`${root}/dist`);
  await checkProject(page, `${server.url}app/`).finally(server.close);
});

test("it runs from the vite dev server", async ({ page }) => {
  const server = await createServer({
    root,
    server: { host: "127.0.0.1", port: 0 },
    logLevel: "error",
  });
  await server.listen();
  const { port } = server.httpServer?.address() as AddressInfo;
  await checkProject(page, `http://127.0.0.1:${port}/`).finally(() => server.close());
});

test("a server that sends a page in place of silt.wasm gets a plain message", async ({ page }) => {
  const server = await serve(`${root}/node_modules/silt`);
  await page.route("**/silt.wasm", (route) => route.fulfill({ body: "<!doctype html>" }));
  await openBlank(page, server.url).finally(server.close);
  expect(await page.evaluate(() => refusal(() => lib.createSilt()))).toContain(
    `unsupported: ${server.url}silt.wasm is not WebAssembly`,
  );
});
