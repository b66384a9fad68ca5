// Dropped and opened files.
import { DOTS, expect, test } from "./playground.js";

/** Far from the origin, and in millimetres. */
const PYRAMID =
  "v 5000 0 0\nv 5400 0 0\nv 5200 0 400\nv 5200 300 150\nf 1 2 3\nf 1 2 4\nf 2 3 4\nf 1 3 4\n";

function table(header: string, row: (i: number) => number[]) {
  return [header, ...Array.from({ length: 27 }, (_, i) => row(i).join(","))].join("\n");
}
const CLOUD = table("x,y,z", (i) => [100 + (i % 3), Math.floor(i / 3) % 3, Math.floor(i / 9)]);
const FLAT = table("x,y", (i) => [0.5 + 0.02 * (i % 9), 0.4 + 0.02 * Math.floor(i / 9)]);

test("a lone table or mesh gets a scene that fits it", async ({ app, page }) => {
  await app.start();
  const name = 'a "b": <img src=x onerror=alert(1)> #1, {c}.csv';
  await app.drop({ [name]: CLOUD });
  await app.shows(name);
  await expect(app.count).toHaveText("27");
  await expect(app.code).toContainText("domain: {min: [99.5, -0.5, -0.5], max: [102.5, 2.5, 2.5]}");
  await expect(app.code).toContainText(`{file: ${JSON.stringify(name)}}`);
  await expect(page.locator("img[src=x]")).toHaveCount(0);

  await app.drop({ "flat.csv": FLAT }, ".cm-content:visible");
  await app.shows("flat.csv");
  await expect(app.code).toContainText("dimensions: 2");
  await expect(app.code).toContainText("radius: 0.008");
  await app.step(1);

  const chooser = page.waitForEvent("filechooser");
  await app.button("Open").click();
  const buffer = Buffer.from(PYRAMID);
  await (await chooser).setFiles({ name: "pyramid.obj", mimeType: "text/plain", buffer });
  await app.shows("pyramid.obj");
  await expect(app.code).toContainText("scale: 0.0025, position: [-13, 0, -0.5]");
  await app.step(1);
  await expect(app.count).toHaveText("20");
  await expect(page.locator(".notice")).toHaveCount(0);
});

test("a scene says which files it lacks, and starts when they come", async ({ app }) => {
  const scene = `domain: {min: [90, -5, -5], max: [110, 5, 5]}
groups: {dots: {solver: vfx, radius: 0.2, sources: [{file: data/cloud.csv}]}}
colliders: [{shape: mesh, file: ../Pyramid.OBJ, scale: 0.01, position: [45, -5, 0]}]
`;
  await app.start();
  await app.drop({ "needy.yaml": scene });
  await expect(app.alert).toContainText(/needy.yaml needs (?=.*cloud.csv)(?=.*Pyramid.OBJ)/);
  await expect(app.title).toHaveText("test.yaml");
  await app.drop({ "cloud.csv": CLOUD });
  await expect(app.alert).toContainText("needy.yaml needs Pyramid.OBJ");
  await app.drop({ "pyramid.obj": PYRAMID });
  await app.shows("needy.yaml");
  await expect(app.count).toHaveText("27");

  await app.drop({ "cloud.csv": "x,y,z\n100,0,0\n", "Pyramid.OBJ": PYRAMID, "all.yml": scene });
  await app.shows("all.yml");
  await expect(app.count).toHaveText("1");
});

test("scenes are read in each of silt's encodings", async ({ app, page }) => {
  const text = `# Café\n${DOTS}`.replaceAll("\n", "\r\n");
  const marked = `\ufeff${text}`;
  const encoded = {
    "bom.yaml": Buffer.from(marked),
    "le.yaml": Buffer.from(marked, "utf16le"),
    "be.yaml": Buffer.from(marked, "utf16le").swap16(),
    "ansi.yaml": Buffer.from(text, "latin1"),
  };
  await app.start();
  for (const [name, bytes] of Object.entries(encoded)) {
    await app.drop({ [name]: bytes });
    await app.shows(name);
    await expect(page.locator("#about")).toHaveText("Café");
  }
});

test("a bad file loses nothing", async ({ app, page }) => {
  await app.start(DOTS.replace(/\{fill.*/, "{file: flat.csv}"), { "flat.csv": FLAT });
  await app.tab("Scene");
  await app.step(2);
  const bad: [string, string, string][] = [
    ["notes.pdf", "%PDF", "This page opens scenes"],
    ["empty.obj", "", "the file is empty"],
    ["words.csv", "x,y,z\n1,2,three\n", "words.csv:2"],
    ["flat.csv", "x,y\n1,two\n", "flat.csv:2"],
    ["broken.yaml", "groups:\n  dots: {solver: vfx, radius: big}\n", "broken.yaml:2"],
  ];
  for (const [name, content, message] of bad) {
    await app.drop({ [name]: content });
    await expect(app.alert).toContainText(message, { ignoreCase: true });
    await expect(app.code).toContainText("flat.csv");
    await expect(page.locator("#frame")).toHaveText("2");
  }
  await app.button("Edit it").click();
  await expect(page.locator(".cm-lintRange-error")).toContainText("radius: big");
  await expect(app.problems).toContainText("test.yaml is still running");
  await app.button("test.yaml").click();
  await expect(page.locator("#frame")).toHaveText("0");
  await expect(app.count).toHaveText("27");
});
