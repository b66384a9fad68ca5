// A folder of controls for each group, made from its solver's table of parameters.
import { type Controller, GUI } from "lil-gui";
import type { Group, Param, ParamValue, Vector } from "silt";
import { sameValue, untuned } from "../scenes/tuning.js";
import type { Running, Session } from "../session.js";
import { find, make } from "../ui/dom.js";
import { complain } from "../ui/notices.js";
import { Slider } from "./slider.js";
import { addSolverMenu } from "./solvers.js";

const POWERS: Record<string, string> = { "^2": "²", "^3": "³" };
const prettyUnit = (unit: string): string =>
  unit.replace(/\^[23]/g, (power) => POWERS[power] ?? "");

/** One control, or for a vector one for each axis. They change `values`. */
function addControls(
  folder: GUI,
  param: Param,
  values: Record<string, ParamValue>,
  dimensions: number,
): Controller[] {
  const { name, type } = param;
  const label = name.replaceAll("_", " ");
  const value = values[name];
  if (type === "bool") return [folder.add(values, name).name(label)];
  if (type === "choice") return [folder.add(values, name, param.choices).name(label)];
  if (type !== "vector") {
    const usual = Number(value) || Number(param.default);
    return [new Slider(folder, values, name, param, usual).name(label)];
  }
  const vector = (values[name] = Array.from(value as Vector));
  return ["x", "y", "z"].slice(0, dimensions).map((axis, index) => {
    const slider = new Slider(folder, vector, String(index), param, Math.hypot(...vector));
    return slider.name(`${label} ${axis}`);
  });
}

function describe(controls: Controller[], { unit, help }: Param): void {
  const text = make("p", { className: "help" }, help);
  for (const { $name, $widget } of controls) {
    text.id ||= `${$name.id}-help`;
    if (unit) $name.append(" ", make("span", { className: "unit" }, prettyUnit(unit)));
    for (const input of $widget.querySelectorAll("input, select")) {
      input.setAttribute("aria-describedby", text.id);
    }
  }
  controls.at(-1)?.domElement.append(text);
}

function addGroup(folder: GUI, session: Session, { world, written }: Running, group: Group): void {
  const values = { ...group.params };
  const usual = untuned(group, written);
  const params = group.solver.params.filter(({ source, ignored }) => !source && !ignored);
  const set = (changes: Record<string, ParamValue>): boolean => {
    try {
      group.setParams(changes);
      session.noteTuning();
      return true;
    } catch (error) {
      complain("That value was not taken", error);
      return false;
    }
  };

  addSolverMenu(folder, session, group);
  for (const param of params) {
    const { name } = param;
    const controls = addControls(folder, param, values, world.dimensions);
    const mark = (): void => {
      const tuned = !sameValue(group.params[name], usual[name]);
      for (const control of controls) control.domElement.classList.toggle("tuned", tuned);
    };
    for (const control of controls) {
      control.onChange(() => {
        if (set({ [name]: values[name] ?? param.default })) mark();
        else session.emit("solver");
      });
    }
    describe(controls, param);
    mark();
  }
  const reset = (): void => {
    set(
      Object.fromEntries(params.map((param) => [param.name, usual[param.name] ?? param.default])),
    );
    session.emit("solver");
  };
  if (params.length > 0) folder.add({ reset }, "reset").name("Reset the parameters");
}

export function setUpPanel(session: Session): void {
  const container = find("#params", HTMLElement);
  const focusable = (): HTMLElement[] => [
    ...container.querySelectorAll<HTMLElement>("button, input, select"),
  ];
  let gui: GUI | undefined;
  /** Whether each group's folder is open, where the user has said. */
  const opened = new Map<string, boolean>();

  const rebuild = (): void => {
    const { running } = session;
    const { scrollTop } = container;
    const focused = focusable().findIndex((element) => element === document.activeElement);
    gui?.destroy();
    gui = running && new GUI({ container, injectStyles: false });
    if (!running || !gui) return;
    for (const [index, group] of running.world.groups.entries()) {
      const folder = gui.addFolder(group.name).open(opened.get(group.name) ?? index === 0);
      // lil-gui's own opening waits for a transition, which this page's style does not have.
      folder.openAnimated = (open = true) => (opened.set(group.name, open), folder.open(open));
      addGroup(folder, session, running, group);
    }
    container.scrollTop = scrollTop;
    focusable()[focused]?.focus({ preventScroll: true });
  };
  session.on("world", rebuild);
  session.on("solver", rebuild);
  session.on("scene", () => (opened.clear(), (container.scrollTop = 0)));
}
