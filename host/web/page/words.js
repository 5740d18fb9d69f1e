// Chess and its numbers, as people say them.

export const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @type {Record<string, string>} */
export const PIECE_NAMES = {
  p: "pawn",
  n: "knight",
  b: "bishop",
  r: "rook",
  q: "queen",
  k: "king",
};

/** @param {Color} color */
export const opposite = (color) => (color === "white" ? "black" : "white");

/** @param {string} text */
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** @param {string} fen */
export const sideToMove = (fen) => (fen.split(" ")[1] === "w" ? "white" : "black");

/** @param {number} points */
export const pointsText = (points) => `${Math.floor(points) || ""}${points % 1 ? "½" : ""}` || "0";

/** @param {number} elo */
export const levelText = (elo) => (elo ? `level ${elo}` : "full strength");

/**
 * @param {string} startFen
 * @param {number} ply
 */
export function moveNumber(startFen, ply) {
  const [, side, , , , first] = startFen.split(" ");
  const fromWhite = ply + (side === "b" ? 1 : 0);
  return { number: Number(first) + (fromWhite >> 1), isWhite: fromWhite % 2 === 0 };
}

/**
 * Moves with their numbers, as in "12…Nf6", "13.e5", "Nd5".
 * @param {string} startFen
 * @param {number} ply of the first
 * @param {string[]} moves
 */
export function lineTexts(startFen, ply, moves) {
  return moves.map((move, i) => {
    const { number, isWhite } = moveNumber(startFen, ply + i);
    return isWhite ? `${number}.${move}` : i === 0 ? `${number}…${move}` : move;
  });
}

/**
 * The person's points, or null if the game has no result.
 * @param {GameSummary} game
 */
export function pointsOf({ result, color }) {
  if (result === "*") return null;
  return result === "1/2-1/2" ? 0.5 : Number((result === "1-0") === (color === "white"));
}

/**
 * @param {number} ms
 * @param {boolean} hasTenths
 */
export function clockText(ms, hasTenths) {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const pad = (/** @type {number} */ count) => String(count % 60).padStart(2, "0");
  if (minutes >= 60) return `${Math.floor(minutes / 60)}:${pad(minutes)}:${pad(seconds)}`;
  return `${minutes}:${pad(seconds)}${hasTenths ? `.${Math.floor(ms / 100) % 10}` : ""}`;
}

/** @param {number} seconds */
export function durationText(seconds) {
  if (seconds && seconds % 3600 === 0) return `${seconds / 3600} h`;
  return seconds && seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
}

/** @param {string} control in PGN's form, such as "40/7200:1800+30" */
export function controlText(control) {
  if (control === "-") return "no clock";
  const periods = control.split(":").map((period) => {
    const [, moves, time, increment] = period.match(/^(?:(\d+)\/)?([^+]+)\+?(.*)$/) ?? [];
    const extra = increment ? ` + ${increment} s` : "";
    return `${moves ? `${moves} moves in ` : ""}${durationText(Number(time))}${extra}`;
  });
  return periods.join(", then ");
}
