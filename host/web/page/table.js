// The page for one board: ties its parts to the server's news and to the reader's place.
import { showAnalysis } from "./analysis.js";
import { Board } from "./board.js";
import { showCall, wireCall } from "./call.js";
import { mayMove, showControls, wireControls } from "./controls.js";
import { find } from "./dom.js";
import { explain, showConnection, showFrame, showNotice, wireFrame } from "./frame.js";
import { showMachine } from "./machine.js";
import { showMoves, wireSteps } from "./moves.js";
import { showOperator, wireOperator } from "./operator.js";
import { Reader } from "./reader.js";
import { showReview } from "./review.js";
import { showScore } from "./score.js";
import { freezeClocks, showClocks, showSeats } from "./seats.js";
import { ask, follow } from "./server.js";
import { opposite } from "./words.js";

/**
 * @param {Match} match
 * @param {GameSummary | null} game
 */
function placeText(match, game) {
  const round = `Game ${game?.round ?? 1}${match.fair ? "" : ` of ${match.planned_games}`}`;
  if (match.boards === 1) return [round];
  return [`Board ${match.board}`, ...(match.planned_games > 1 ? [round] : [])];
}

/** @param {State} first */
export function runTable(first) {
  const role = first.role;
  const reader = new Reader(first, show);
  /** @type {Analysis} */
  let analysis = {};
  let isFlipped = false;
  let wasCutOff = false;
  /** @type {Set<string>} the actions that await an answer */
  const pending = new Set();

  function show() {
    const { match } = reader;
    const sight = reader.sight();
    const side = role === "player" ? (sight.game?.color ?? match.first_color) : "white";
    const nearSide = isFlipped ? opposite(side) : side;
    const called = role === "operator" ? showCall(match) : null;
    const better = showReview(reader, sight, role);
    const movable = sight.isLive && mayMove(match, role) ? match.game : null;
    board.show(sight, nearSide, movable, (sight.isLive && called) || better);
    showFrame(match, role, placeText(match, sight.game));
    showSeats(match, sight, nearSide);
    showControls(match, role, act);
    showMoves(reader, sight);
    showScore(reader, sight);
    if (role === "operator") showOperator(match, sight.game);
    if (role !== "player") showAnalysis(reader, sight, analysis, role);
  }

  /** @param {Match} latest */
  function take(latest) {
    // Older news was overtaken by an action's answer, unless this is now another match or delay.
    if (latest.records < reader.match.records) return wasCutOff && location.reload();
    wasCutOff = false;
    if (latest.fen !== reader.match.fen) showNotice("");
    showClocks(latest.clocks);
    reader.follow(latest);
  }

  /** @type {import("./controls.js").Act} */
  async function act(action, body = {}, handles = () => false) {
    const { game } = reader.match;
    const name = action === "move" ? `move ${game?.ply}` : action;
    if (pending.has(name)) return null;
    pending.add(name);
    try {
      const after = await ask(action, { body: { game: game?.number, ply: game?.ply, ...body } });
      showNotice("");
      if (after.records > reader.match.records) take(after);
      if (action === "start") reader.goLive();
      return after;
    } catch (error) {
      const reason = explain(error, "That may not have been done.");
      if (!handles(reason)) showNotice(reason);
      return null;
    } finally {
      pending.delete(name);
    }
  }

  wireFrame(first, "#game-column");
  find("#one-board").hidden = false;
  find("#to-hall").hidden = first.boards === 1 || role === "player";
  find("#to-hall").href = location.pathname + location.hash;
  const board = new Board(role === "spectator" ? null : (move) => act("move", { move }));
  wireControls(act, () => board.askPromotion());
  wireSteps(reader, () => {
    isFlipped = !isFlipped;
    show();
  });
  if (role === "operator") wireOperator(first, act, () => reader.sight().game, show);
  if (role === "operator") wireCall(show);
  take(first);
  follow(
    {
      match: take,
      clocks: showClocks,
      machine: (view) => showMachine(view, first.boards),
      analysis: (view) => showAnalysis(reader, reader.sight(), (analysis = view), role),
    },
    (failure) => {
      showConnection(failure);
      wasCutOff ||= Boolean(failure);
      if (failure) freezeClocks();
    },
  );
}
