// The two names beside the board, and their clocks, which run on between the server's readings.
import { find } from "./dom.js";
import { clockText, levelText, moveNumber, opposite } from "./words.js";

const LOW_MS = 20_000;

/** @type {Clocks} */
let clocks = { white_ms: 0, black_ms: 0, running: null };
let readAt = 0;
/** @type {Partial<Record<Color, number>> | null} as they stood in a game that is over */
let pastClocks = null;

/** @param {Color} color */
function leftMs(color) {
  const since = clocks.running === color ? performance.now() - readAt : 0;
  return Math.max(clocks[`${color}_ms`] - since, 0);
}

function tick() {
  for (const color of /** @type {Color[]} */ (["white", "black"])) {
    const face = find(`.seat.${color} time`);
    if (!face) continue;
    const left = pastClocks ? pastClocks[color] : leftMs(color);
    const text = left === undefined ? "" : clockText(left, left < LOW_MS);
    if (face.textContent !== text) face.textContent = text;
    face.classList.toggle("running", !pastClocks && clocks.running === color);
    face.classList.toggle("low", leftMs(color) < LOW_MS);
  }
}

/** @param {Clocks} reading */
export function showClocks(reading) {
  clocks = reading;
  readAt = performance.now();
  tick();
}

export function freezeClocks() {
  showClocks({ white_ms: leftMs("white"), black_ms: leftMs("black"), running: null });
}

/**
 * The clocks of a game under way stay live while its reader looks back.
 * @param {Match} match
 * @param {import("./reader.js").Sight} sight
 * @param {Color} nearSide
 */
export function showSeats(match, { game, record, ply, isLive }, nearSide) {
  const { player, color, elo, rating } = game ?? { ...match, color: match.first_color, rating: 0 };
  const stood = record?.plies
    .slice(0, ply)
    .map(({ left_ms }, at) => [
      moveNumber(record.start_fen, at).isWhite ? "white" : "black",
      left_ms,
    ]);
  pastClocks = !isLive && record?.outcome ? Object.fromEntries(stood ?? []) : null;
  for (const [id, side] of [
    ["#near-seat", nearSide],
    ["#far-seat", opposite(nearSide)],
  ]) {
    const isPerson = side === color;
    find(id).className = `seat ${side}`;
    find(`${id} b`).textContent = isPerson ? player : "Zaffre";
    find(`${id} small`).textContent = (isPerson ? rating : elo && levelText(elo)) || "";
    find(`${id} time`).hidden = (isPerson ? match.time_control : match.engine_time_control) === "-";
  }
  tick();
}

setInterval(tick, 100);
