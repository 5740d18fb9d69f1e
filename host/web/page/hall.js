// A simultaneous display: every board in a grid, each leading to its own page.
import { Diagram } from "./board.js";
import { find, make } from "./dom.js";
import { showConnection, showFrame, wireFrame } from "./frame.js";
import { showMachine } from "./machine.js";
import { follow } from "./server.js";
import { clockText, opposite, pointsOf, pointsText } from "./words.js";

const TICK_MS = 250;
/** A tile's height for its width, with its two lines of text. */
const TILE_SHAPE = 1.26;

/** @param {number} number */
function makeTile(number) {
  const [far, near] = [0, 1].map(() => make("div.tile-seat", make("b"), make("time")));
  const frame = make("div.tile-board");
  const note = make("span.tile-note");
  const element = /** @type {HTMLAnchorElement} */ (make("a.tile", far, frame, near, note));
  element.href = `${location.pathname}?board=${number}${location.hash}`;
  element.setAttribute("aria-label", `Board ${number}`);
  find("#grid").append(element);
  return { element, far, near, note, diagram: new Diagram(frame, true) };
}

/**
 * The widest tiles at which all are in view.
 * @param {number} count
 */
function fitGrid(count) {
  const grid = find("#grid");
  const widths = Array.from({ length: count }, (_, i) =>
    Math.min(
      grid.clientWidth / (i + 1),
      grid.clientHeight / Math.ceil(count / (i + 1)) / TILE_SHAPE,
    ),
  );
  const widest = Math.max(...widths);
  grid.style.setProperty("--columns", widths.indexOf(widest) + 1);
  grid.style.setProperty("--tile", `${Math.floor(widest)}px`);
}

/** @param {HallBoard} board */
function noteText({ game, paused }) {
  if (!game) return "Free";
  if (!game.outcome) return paused ? "Paused" : "";
  return (
    { 1: `${game.player} won`, 0.5: "Drawn", 0: "Zaffre won" }[pointsOf(game) ?? -1] ?? "Unfinished"
  );
}

/** @param {Hall} hall */
function showTotals(hall) {
  const playing = hall.grid.filter(({ game }) => game && !game.outcome).length;
  find("#hall-score").replaceChildren(
    make("p", "Zaffre", make("b.total", pointsText(hall.engine_points))),
    make("p", "Challengers", make("b.total", pointsText(hall.player_points))),
    make("small", `${playing} of ${hall.boards} boards in play`),
  );
}

/** @param {State} first */
export function runHall(first) {
  find("#hall").hidden = false;
  find("#hall-column").append(find("#machine"));
  wireFrame(first, "#hall-column");
  const tiles = Array.from({ length: first.boards }, (_, i) => makeTile(i + 1));
  new ResizeObserver(() => fitGrid(tiles.length)).observe(find("#grid"));
  /** @type {HallBoard[]} */
  let grid = [];
  let readAt = 0;
  let isConnected = true;

  function tick() {
    grid.forEach(({ game, clocks }, i) => {
      const color = game?.color ?? first.first_color;
      for (const [seat, side, control] of /** @type {const} */ ([
        [tiles[i].near, color, first.time_control],
        [tiles[i].far, opposite(color), first.engine_time_control],
      ])) {
        const isRunning = clocks.running === side;
        const left = clocks[`${side}_ms`] - (isRunning ? performance.now() - readAt : 0);
        const text = control === "-" ? "" : clockText(Math.max(left, 0), false);
        if (seat.children[1].textContent !== text) seat.children[1].textContent = text;
        seat.classList.toggle("running", isRunning);
      }
    });
  }

  /** @param {Hall} hall */
  function show(hall) {
    grid = hall.grid;
    readAt = performance.now();
    grid.forEach((board, i) => {
      const { far, near, note, diagram } = tiles[i];
      diagram.draw(
        { fen: board.fen, lastMove: board.last_move, check: false },
        board.game?.color ?? hall.first_color,
        null,
      );
      far.children[0].textContent = "Zaffre";
      near.children[0].replaceChildren(make("i", String(i + 1)), board.game?.player ?? "");
      note.textContent = noteText(board);
    });
    showFrame(hall, first.role, [`${hall.boards} boards`]);
    showTotals(hall);
    tick();
  }

  /** @param {Machine} machine */
  function showWork(machine) {
    showMachine(machine, first.boards);
    tiles.forEach(({ element }, i) =>
      element.classList.toggle("attended", machine.board === i + 1),
    );
  }

  setInterval(() => isConnected && tick(), TICK_MS);
  follow(
    { hall: show, machine: showWork },
    (failure) => {
      isConnected = !failure;
      showConnection(failure);
    },
    { board: "all" },
  );
}
