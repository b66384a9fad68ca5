// A row for lil-gui with a slider of any scale, which also works by keyboard, and a box to type in.
import { Controller, type GUI } from "lil-gui";
import type { Param } from "silt";
import { clamp } from "../stage/vector.js";
import { make } from "../ui/dom.js";
import { type Scale, scaleFor } from "./scale.js";

const NOTCHES = 200;

function written(value: number): string {
  const short = Number(value.toPrecision(6));
  const size = Math.abs(short);
  return size && (size < 1e-4 || size >= 1e7) ? short.toExponential() : String(short);
}

export class Slider extends Controller {
  readonly #range = make("input", { type: "range", min: "0", max: String(NOTCHES) });
  readonly #box = make("input", { type: "text", inputMode: "decimal", spellcheck: false });
  readonly #scale: Scale;

  constructor(
    parent: GUI,
    object: object,
    property: string,
    private readonly param: Param,
    usual: number,
  ) {
    super(parent, object, property, "slider");
    this.#scale = scaleFor(param, usual);
    this.#range.setAttribute("aria-labelledby", this.$name.id);
    this.#box.setAttribute("aria-labelledby", this.$name.id);
    this.#box.title = `From ${written(param.min)} to ${written(param.max)}`;
    this.$widget.append(this.#range, this.#box);
    this.#range.addEventListener("input", () => this.#slide());
    this.#range.addEventListener("keydown", (event) => this.#nudge(event));
    this.#box.addEventListener("change", () => this.#type());
    this.updateDisplay();
  }

  #set(value: number): void {
    const { type, min, max } = this.param;
    this.setValue(clamp(type === "int" ? Math.round(value) : value, min, max));
  }

  #slide(): void {
    const notch = this.#range.value;
    this.#set(Number(this.#scale.toValue(Number(notch) / NOTCHES).toPrecision(3)));
    this.#range.value = notch; // rounding must not hold the thumb back
  }

  /** A whole number goes by ones, however many notches that is. */
  #nudge(event: KeyboardEvent): void {
    const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!by || this.param.type !== "int") return;
    event.preventDefault();
    this.#set(Number(this.getValue()) + by);
  }

  /** A typed number may go past the slider's ends, to the parameter's own. */
  #type(): void {
    // A phone's number pad may have only a comma. "1,000" could mean either, and is not taken.
    const text = this.#box.value.trim().replace(/^(-?0),|,(?!\d{3}$)/, "$1.");
    if (text && Number.isFinite(Number(text))) this.#set(Number(text));
    this.updateDisplay();
  }

  override updateDisplay(): this {
    const value = Number(this.getValue());
    const travel = this.#scale.toTravel(value);
    this.#box.value = written(value);
    this.#range.value = String(Math.round(travel * NOTCHES));
    this.#range.ariaValueText = `${written(value)} ${this.param.unit}`.trim();
    this.#range.style.setProperty("--travel", `${100 * travel}%`);
    return this;
  }
}
