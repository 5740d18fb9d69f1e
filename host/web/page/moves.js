// The list of moves, and the ways of stepping through it.
import { find, link, make, redraw } from "./dom.js";
import { MARKS, moveNumber } from "./words.js";

/** @typedef {import("./reader.js").Reader} Reader */

/** Only the list scrolls, and not the page. */
function centreCurrentMove() {
  const list = find("#moves");
  const current = list.querySelector(".current");
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
}

/**
 * @param {Reader} reader
 * @param {() => void} flip
 */
export function wireSteps(reader, flip) {
  /** @param {number} by */
  const changeGame = (by) => {
    const game = reader.games[(reader.sight().game?.round ?? 0) - 1 + by];
    if (game) reader.goTo(game.number, Infinity);
  };
  /** @type {Record<string, () => void>} */
  const keys = {
    Home: () => reader.step(-Infinity),
    ArrowLeft: () => reader.step(-1),
    ArrowRight: () => reader.step(1),
    End: () => reader.goLive(),
    PageUp: () => changeGame(-1),
    PageDown: () => changeGame(1),
    f: flip,
  };
  find("#first").onclick = keys.Home;
  find("#back").onclick = keys.ArrowLeft;
  find("#forward").onclick = keys.ArrowRight;
  find("#live").onclick = keys.End;
  find("#flip").onclick = flip;
  new ResizeObserver(centreCurrentMove).observe(find("#moves"));
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isTyping =
      target instanceof HTMLSelectElement ||
      (target instanceof HTMLInputElement && (target.value || key.length === 1));
    if (isTyping || event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(keys, key))
      return;
    event.preventDefault();
    keys[key]();
  });
}

/**
 * @param {Reader} reader
 * @param {import("./reader.js").Sight} sight
 */
export function showMoves(reader, { isLive, game, record, startFen, moves, ply: shown }) {
  const list = find("#moves");
  const judged = record?.review?.found?.moves;
  const top = list.scrollTop;
  const isNew = redraw(list, [game?.number, moves, Boolean(judged)], () => {
    /** @type {HTMLElement[]} */
    const rows = [];
    moves.forEach((move, ply) => {
      const { number, isWhite } = moveNumber(startFen, ply);
      const judgement = judged?.[ply]?.judgement;
      const text = judgement ? move + MARKS[judgement] : move;
      if (isWhite || ply === 0) rows.push(make("li", make("span", `${number}.`)));
      if (!isWhite && ply === 0) rows[0].append(make("span", "…"));
      rows[rows.length - 1].append(
        link(judgement ? `.${judgement}` : "", () => reader.goTo(game?.number ?? 0, ply + 1), text),
      );
    });
    return rows;
  });
  if (isNew) list.scrollTop = top;
  const current = list.querySelectorAll("button")[shown - 1];
  list.querySelector(".current")?.classList.remove("current");
  current?.classList.add("current");
  const place = `${game?.number}:${shown}`;
  if (list.dataset.place !== place) centreCurrentMove();
  list.dataset.place = place;

  const isEarlier = game?.number !== reader.match.game?.number;
  find("#record-note").textContent = isLive
    ? ""
    : isEarlier
      ? `game ${game?.round}: ${game?.result}`
      : "looking back";
  find("#first").disabled = find("#back").disabled = shown === 0;
  find("#forward").disabled = isLive || (isEarlier && shown === moves.length);
  find("#live").disabled = isLive;
  find("#live").classList.toggle("primary", !isLive);
}
