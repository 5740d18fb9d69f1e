// How the match stands. Each result leads to its game, and the totals stay in view.
import { find, link, make, redraw } from "./dom.js";
import { levelText, pointsOf, pointsText } from "./words.js";

/** @typedef {import("./reader.js").Reader} Reader */

const GAMES_AHEAD = 6;

/**
 * @param {GameSummary | undefined} game
 * @param {boolean} isPlayers
 */
function gamePoints(game, isPlayers) {
  const points = game ? pointsOf(game) : null;
  if (points === null) return !game ? "" : game.outcome ? "–" : "·";
  return pointsText(isPlayers ? points : 1 - points);
}

/**
 * @param {Reader} reader
 * @param {GameSummary} game
 * @param {(Node | string)[]} children
 */
function gameLink(reader, game, ...children) {
  const button = link("", () => reader.goTo(game.number, Infinity), ...children);
  button.dataset.game = String(game.number);
  button.title = `Game ${game.round}`;
  return button;
}

/** @param {Reader} reader */
function matchTable(reader) {
  const { match, games } = reader;
  const length = Math.min(match.planned_games, Math.max(games.length, GAMES_AHEAD));
  const columns = Array.from({ length }, (_, i) => {
    const game = games.find(({ round }) => round === i + 1);
    const cells = [
      make("small", String(i + 1)),
      ...[true, false].map((own) => make("span", gamePoints(game, own))),
    ];
    return game ? gameLink(reader, game, ...cells) : make("div", ...cells);
  });
  const totals = [match.player_points, match.engine_points].map((points) =>
    make("b.total", pointsText(points)),
  );
  return make(
    "div.sheet",
    make(
      "div.names",
      make("small"),
      make("b", match.game?.player ?? match.player),
      make("b", "Zaffre"),
    ),
    make("div.scrolls", ...columns.reverse()),
    make("div", make("small", "Total"), ...totals),
  );
}

/** @param {Reader} reader */
function fairTable(reader) {
  const { match, games } = reader;
  const rows = games
    .filter((game) => game.outcome)
    .reverse()
    .map((game) => {
      const verdict = { 1: "won", 0.5: "drew", 0: "lost" }[pointsOf(game) ?? -1] ?? "left";
      const setting = `${game.color === "white" ? "White" : "Black"}, ${levelText(game.elo)}`;
      return gameLink(
        reader,
        game,
        make("b", game.player),
        make("small", setting),
        make("span", verdict),
      );
    });
  const total = `Visitors ${pointsText(match.player_points)}, Zaffre ${pointsText(match.engine_points)}`;
  return make("div.visitors", make("b.total", total), make("div.scrolls", ...rows));
}

/**
 * @param {Reader} reader
 * @param {import("./reader.js").Sight} sight
 */
export function showScore(reader, { game, isLive }) {
  const { match, games } = reader;
  const score = find("#score");
  find("#score-card").hidden = match.boards > 1 && match.planned_games === 1;
  redraw(score, games, () => [match.fair ? fairTable(reader) : matchTable(reader)]);
  score.querySelector(".current")?.classList.remove("current");
  if (!isLive) score.querySelector(`[data-game="${game?.number}"]`)?.classList.add("current");
}
