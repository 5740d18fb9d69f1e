// The status line, and the player's buttons and forms, which the operator has too.
import { find, make, redraw, remembered } from "./dom.js";
import { showNotice } from "./frame.js";
import { capital, levelText, pointsText, sideToMove } from "./words.js";

/**
 * @callback Act
 * @param {string} action
 * @param {object} [body]
 * @param {(reason: string) => boolean} [handles] whether the caller deals with a refusal itself
 * @returns {Promise<Match | null>} null if refused
 */

const LEVELS = [1000, 1200, 1400, 1600, 1800, 2000, 2200, 2400, 2600, 2800, 0];
const SECOND_THOUGHT_MS = 4000;

/**
 * @param {Match} match
 * @param {Role} role
 */
export function mayMove(match, role) {
  const game = match.game;
  if (!game || game.outcome || role === "spectator") return false;
  return game.paused ? role === "operator" : sideToMove(match.fen) === game.color;
}

/**
 * @param {string} selector
 * @param {(fields: Record<string, string>) => Promise<unknown>} send the form is cleared if true
 */
export function onSubmit(selector, send) {
  /** @type {HTMLFormElement} */
  const form = find(selector);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const fields = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
    if (await send(Object.fromEntries(fields))) form.reset();
  };
}

/**
 * @param {HTMLElement} button
 * @param {string} question that a second click answers
 * @param {() => unknown} onSure
 */
function askTwice(button, question, onSure) {
  const label = button.textContent;
  let timer = 0;
  /** @param {boolean} isArmed */
  const arm = (isArmed) => {
    button.textContent = isArmed ? question : label;
    button.classList.toggle("primary", isArmed);
    clearTimeout(timer);
    if (isArmed) timer = setTimeout(() => arm(false), SECOND_THOUGHT_MS);
  };
  button.onclick = () => {
    const isSure = button.classList.contains("primary");
    arm(!isSure);
    if (isSure) onSure();
  };
}

/**
 * @param {Act} act
 * @param {() => Promise<string>} askPromotion
 */
export function wireControls(act, askPromotion) {
  find("#start [name=elo]").onchange = () => remembered("level", find("#start [name=elo]").value);
  onSubmit("#start", async ({ player, color, elo }) => {
    const level = find("#start-level").hidden ? undefined : Number(elo);
    const started = await act("start", { player: player || undefined, color, elo: level });
    if (started) remembered("level", "");
    return started;
  });
  onSubmit("#typed-move", async ({ move }) => {
    let lacksPiece = false;
    const played = await act(
      "move",
      { move },
      (reason) => (lacksPiece = /promote to/.test(reason)),
    );
    const piece = lacksPiece ? await askPromotion() : "";
    return piece
      ? act("move", { move: `${move.replace(/[=+#!?]+$/, "")}=${piece.toUpperCase()}` })
      : played;
  });
  find("#decline").onclick = () => act("decline");
  find("#draw").onclick = async () => {
    const after = await act("draw");
    if (after && !after.game?.outcome) showNotice("Zaffre declines the draw.");
  };
  askTwice(find("#resign"), "Really resign?", () => act("resign"));
  askTwice(find("#abandon"), "End this game?", () => act("abandon"));
}

/** @param {Match} match */
function matchResult(match) {
  const points = [match.player_points, match.engine_points].sort((a, b) => b - a);
  const score = points.map(pointsText).join("–");
  if (points[0] === points[1]) return `The match is tied, ${score}.`;
  return `${match.player_points > match.engine_points ? match.game?.player : "Zaffre"} wins the match, ${score}.`;
}

/**
 * @param {Match} match
 * @param {Role} role
 */
function statusText(match, role) {
  const game = match.game;
  const side = sideToMove(match.fen);
  if (!game) return role === "spectator" ? "Waiting for the first game" : "Ready when you are";
  if (game.outcome) {
    return `${game.outcome}. ${match.finished && match.planned_games > 1 ? matchResult(match) : ""}`;
  }
  if (game.paused)
    return `Paused: ${capital(side)} (${side === game.color ? game.player : "Zaffre"}) to move`;
  if (game.engine_offers_draw) return "Zaffre offers a draw";
  if (side !== game.color) return "Zaffre is thinking…";
  return `${role === "player" ? "Your move" : `${game.player} to move`}${game.check ? ", in check" : ""}`;
}

/**
 * A match keeps its level from game to game, but a fair's next visitor begins afresh.
 * @param {Match} match
 * @param {Role} role
 */
function showStart(match, role) {
  const usual = match.fair ? match.elo : (match.game?.elo ?? match.elo);
  redraw(find("#start [name=elo]"), [usual, match.game?.number], () => {
    const chosen = Number(remembered("level") || usual);
    return (LEVELS.includes(usual) ? LEVELS : [usual, ...LEVELS]).map(
      (elo) => new Option(capital(levelText(elo)), String(elo), elo === usual, elo === chosen),
    );
  });
  find("#start-name").hidden = !match.fair && (match.boards === 1 || match.game !== null);
  find("#start-color").hidden = !match.fair;
  find("#start-level").hidden = match.fixed_level && role === "player";
  const isOnly = match.fair || (match.boards > 1 && match.planned_games === 1);
  find("#start-game").textContent = isOnly ? "Play" : `Start game ${(match.game?.round ?? 0) + 1}`;
}

/**
 * @param {Match} match
 * @param {Role} role
 * @param {Act} act
 */
export function showControls(match, role, act) {
  const game = match.game;
  const isPlaying = game !== null && !game.outcome;
  find("#status").textContent = statusText(match, role);
  find("#status").classList.toggle("over", Boolean(game?.outcome));
  find("#start").hidden = isPlaying || match.finished;
  find("#playing").hidden = !isPlaying;
  if (!isPlaying) return showStart(match, role);

  find("#typed-move button").disabled = !mayMove(match, role);
  find("#draw").textContent = game.engine_offers_draw ? "Accept the draw" : "Offer a draw";
  find("#decline").hidden = !game.engine_offers_draw;
  find("#abandon").hidden = !match.fair;
  const claims = !mayMove(match, role) ? [] : game.can_claim ? [undefined] : game.claim_moves;
  redraw(find("#claims"), claims, () =>
    claims.slice(0, 3).map((move, i) => {
      const button = make(
        "button.primary",
        !move ? "Claim a draw" : i ? move : `Claim a draw with ${move}`,
      );
      button.onclick = () => act("claim", { move });
      return button;
    }),
  );
}
