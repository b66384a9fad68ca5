import { drop } from "./drop.js";

const show = (id: string, text: string) => document.getElementById(id)?.append(text);

show("page", await drop(document.querySelector("canvas") ?? undefined).catch(String));

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
worker.onmessage = ({ data }) => show("worker", data);
worker.onerror = ({ message }) => show("worker", `failed: ${message}`);
