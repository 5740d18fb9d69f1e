// The review of a finished game: accuracy, the turning points, and the better moves.
import { bar, find, link, make, redraw } from "./dom.js";
import { showGraph } from "./graph.js";
import { address } from "./server.js";
import { capital, lineTexts, MARKS } from "./words.js";

/** @typedef {import("./reader.js").Reader} Reader */

/** @param {JudgedPlayer} player */
function playerSummary({ name, accuracy, inaccuracies, mistakes, blunders }) {
  return make(
    "p",
    make("span", name),
    make("b", accuracy === null ? "–" : `${Math.round(accuracy)}%`),
    make(
      "small",
      make("span.inaccuracy", `${inaccuracies} ?!`),
      make("span.mistake", `${mistakes} ?`),
      make("span.blunder", `${blunders} ??`),
    ),
  );
}

/**
 * @param {GameRecord} record
 * @param {JudgedMove} move
 */
const markedText = (record, { ply, san, judgement }) =>
  lineTexts(record.start_fen, ply - 1, [san + (judgement ? MARKS[judgement] : "")])[0];

/**
 * @param {Reader} reader
 * @param {GameRecord} record
 * @param {JudgedMove[]} moves
 */
function turningPoints(reader, record, moves) {
  const rows = moves
    .filter(({ judgement }) => judgement)
    .map((move) =>
      make(
        "li",
        link(
          "",
          () => reader.goTo(record.number, move.ply),
          make(`b.${move.judgement}`, markedText(record, move)),
          make("span", `${move.best_san} was better`),
          make("small", move.eval),
        ),
      ),
    );
  return rows.length ? rows : [make("li", make("small", "Neither side gave anything away."))];
}

/**
 * @param {Reader} reader
 * @param {GameRecord} record
 * @param {JudgedMove | undefined} move
 * @param {Step | null} aside
 */
function lesson(reader, record, move, aside) {
  if (!move) return [make("small", "Choose a move, or step with the arrow keys.")];
  const played = make(move.judgement ? `b.${move.judgement}` : "b", markedText(record, move));
  if (!move.judgement) return [played, ` The evaluation is ${move.eval}.`];
  const line = move.best_line ?? [];
  const texts = lineTexts(
    record.start_fen,
    move.ply - 1,
    line.map(({ san }) => san),
  );
  const steps = line.map((step, i) =>
    link(
      step.fen === aside?.fen ? ".current" : "",
      () => reader.goTo(record.number, move.ply, step),
      texts[i],
    ),
  );
  return [
    played,
    ` ${capital(move.judgement)}. ${move.reason}`,
    make("span.better", "Better was ", ...steps),
  ];
}

/**
 * Spectators keep the engine's own view of the latest game, until they look back.
 * @param {Reader} reader
 * @param {import("./reader.js").Sight} sight
 * @param {Role} role
 * @returns {string | null} a move that was better than the one on the board
 */
export function showReview(reader, sight, role) {
  const { record, ply, aside } = sight;
  const found = record?.review?.found;
  const isShown = Boolean(
    record?.outcome &&
      record.plies.length &&
      (role === "player" || (found && (role === "operator" || !sight.isLive))),
  );
  find("#review").hidden = !isShown;
  find("#analysis").hidden = isShown;
  find("#side-column").hidden = role === "player" && !isShown;
  if (!record || !isShown) return null;
  find("#review-note").textContent = `game ${record.round}`;
  for (const part of ["#review-graph", "#turns", "#review-link", "#accuracy"])
    find(part).hidden = !found;
  if (!found) {
    const { review } = record;
    redraw(find("#lesson"), review, () =>
      review
        ? ["Zaffre is going over the game…", bar(review.progress)]
        : ["The review waits until the operator makes the analysis public."],
    );
    return null;
  }
  const move = found.moves[ply - 1];
  const version = [record.number, record.outcome, found.moves.length, found.white, found.black];
  find("#review-link").href = address("/review.pgn", { game: record.number });
  find("#review-link").download = `game-${record.number}-review.pgn`;
  redraw(find("#accuracy"), version, () => [found.white, found.black].map(playerSummary));
  redraw(find("#turns"), version, () => turningPoints(reader, record, found.moves));
  redraw(find("#lesson"), [version, ply, aside], () => lesson(reader, record, move, aside));
  showGraph(
    find("#review-graph"),
    [found.start, ...found.moves].map(({ chances }, at) => [at, chances]),
    reader,
    sight,
  );
  return move?.judgement && !aside ? move.best : null;
}
