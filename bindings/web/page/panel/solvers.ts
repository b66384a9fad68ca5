// A group's solver menu, whose last entry takes a .wasm file.
import type { GUI } from "lil-gui";
import type { Group, Solver } from "silt";
import type { Session } from "../session.js";
import { find, make } from "../ui/dom.js";
import { clearNotices, complain } from "../ui/notices.js";

const FROM_FILE = "From a .wasm file…";

export async function switchSolver(
  session: Session,
  group: Group,
  solver: string | Solver | File,
): Promise<void> {
  try {
    await group.setSolver(solver instanceof File ? await session.silt.loadSolver(solver) : solver);
    clearNotices();
    session.noteTuning();
  } catch (error) {
    complain(
      `${typeof solver === "string" ? solver : solver.name} cannot run ${group.name}`,
      error,
    );
  }
  session.emit("solver");
}

export function addSolverMenu(folder: GUI, session: Session, group: Group): void {
  const { name, summary } = group.solver;
  const menu = folder.add({ solver: name }, "solver", [...session.silt.solverNames, FROM_FILE]);
  menu.domElement.append(make("p", { className: "help" }, summary));
  menu.onChange((choice: string) => {
    if (choice === name) return;
    if (choice !== FROM_FILE) return void switchSolver(session, group, choice);
    menu.setValue(name);
    const picker = find("#solver-file", HTMLInputElement);
    picker.onchange = () => {
      const file = picker.files?.[0];
      picker.value = "";
      if (file) void switchSolver(session, group, file);
    };
    picker.click();
  });
}
