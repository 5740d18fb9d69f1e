// One page for all three roles: the link's secret decides which parts it shows.
import { showConnection } from "./frame.js";
import { runHall } from "./hall.js";
import { ask, namedBoard, pause, Refusal } from "./server.js";
import { runTable } from "./table.js";

/** @returns {Promise<State | null>} null if the link is wrong */
async function start() {
  try {
    const first = await ask("state");
    if (first.role === "spectator" && location.pathname !== "/") {
      throw new Refusal("this link has lost the secret after its “#”");
    }
    showConnection(null);
    return first;
  } catch (error) {
    showConnection(error);
    if (error instanceof Refusal) return null;
    await pause(1000);
    return start();
  }
}

addEventListener("hashchange", () => location.reload());
const first = await start();
if (first && first.boards > 1 && first.role !== "player" && !Number(namedBoard)) runHall(first);
else if (first) runTable(first);
