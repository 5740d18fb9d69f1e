// How a game stood, move by move. A click goes to that move.
import { make, redraw, shape } from "./dom.js";

const PLIES_MIN = 30;

/**
 * @param {HTMLElement} element
 * @param {[plies: number, lead: number][]} points White's lead from -1 to 1, after so many plies
 * @param {import("./reader.js").Reader} reader
 * @param {import("./reader.js").Sight} sight
 */
export function showGraph(element, points, reader, { game, moves, ply, isLive }) {
  const plies = game?.outcome ? Math.max(moves.length, 1) : Math.max(moves.length, PLIES_MIN);
  element.onclick = ({ clientX }) => {
    const { left, width } = element.getBoundingClientRect();
    if (game) reader.goTo(game.number, Math.round((plies * (clientX - left)) / width));
  };
  redraw(element, [points, plies, isLive || ply], () => {
    const spots = points.map(([at, lead]) => [(100 * at) / plies, 50 - 47 * lead]);
    spots.unshift([0, spots[0]?.[1] ?? 50]);
    const curve = spots.join(" ");
    const frame = {
      viewBox: "0 0 100 100",
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": "The evaluation through the game",
    };
    return [
      shape(
        "svg",
        frame,
        shape("polygon", {
          class: "area",
          points: `0,50 ${curve} ${spots[spots.length - 1][0]},50`,
        }),
        shape("path", { class: "axis", d: "M0 50H100" }),
        shape("polyline", { class: "curve", points: curve }),
        shape("path", { class: "cursor", d: isLive ? "" : `M${(100 * ply) / plies} 0V100` }),
      ),
      make("small", "White better"),
      make("small", "Black better"),
    ];
  });
}
