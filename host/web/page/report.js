// Steps through reviewed games. Every position comes with the data, so no rule of chess is here.
export {};

/**
 * @typedef {{ fen: string, move?: string, san?: string }} Step
 * @typedef {{ line: Step[], index: number }} Detour
 * @typedef {"inaccuracy" | "mistake" | "blunder"} Judgement
 * @typedef {Step & { eval: string, chances: number, comment: string | null,
 *   judgement?: Judgement | null, reason?: string | null, best?: string, best_san?: string,
 *   best_line?: Step[], played_line?: Step[] }} Ply
 * @typedef {{ name: string | null, accuracy: number | null, mean_loss_cp: number | null,
 *   inaccuracies: number, mistakes: number, blunders: number }} Player
 * @typedef {{ white: Player, black: Player, result: string, tags: Record<string, string>,
 *   start: Ply, moves: Ply[] }} Game
 */

const SQUARE = 40;
const GRAPH = { width: 600, height: 120, margin: 6 };
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @type {Game[]} */
const games = [...document.querySelectorAll('script[type="application/json"]')].map((script) =>
  JSON.parse(script.textContent ?? ""),
);
/** The start, then each move. @type {Ply[]} */
let plies = [];
let shown = 0;
/** A place in one of the shown move's lines. @type {Detour | null} */
let detour = null;
let isFlipped = false;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function draw(tag, attributes, text = "") {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  shape.textContent = text;
  return shape;
}

/** @param {Step} step */
const isWhites = (step) => step.fen.split(" ")[1] === "b";
/** @param {Step} step */
const moveNumber = (step) => Number(step.fen.split(" ")[5]) - (isWhites(step) ? 0 : 1);
/** @param {Step} step */
const numbered = (step) => `${moveNumber(step)}${isWhites(step) ? "." : "…"}${step.san}`;
/** @param {Ply} ply */
const sign = (ply) => (ply.judgement ? SIGNS[ply.judgement] : "");
/** @param {Ply} ply */
const score = (ply) => (ply.eval === "#0" ? "mate" : (Number(ply.eval) > 0 ? "+" : "") + ply.eval);
/** @param {Game} game */
const pairing = (game) => `${game.white.name ?? "?"} – ${game.black.name ?? "?"}, ${game.result}`;

/** @param {number} file @param {number} row */
function corner(file, row) {
  return { x: SQUARE * (isFlipped ? 7 - file : file), y: SQUARE * (isFlipped ? row : 7 - row) };
}

/** @param {string} move */
function endsOf(move) {
  return [0, 2].map((at) => corner("abcdefgh".indexOf(move[at]), Number(move[at + 1]) - 1));
}

/** @param {string} move */
function arrow(move) {
  const [from, to] = endsOf(move);
  const tip = Math.hypot(to.x - from.x, to.y - from.y);
  const neck = tip - 15;
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return draw("polygon", {
    class: "better",
    points: `0,-3 ${neck},-3 ${neck},-9 ${tip},0 ${neck},9 ${neck},3 0,3`,
    transform: `translate(${from.x + SQUARE / 2} ${from.y + SQUARE / 2}) rotate(${degrees})`,
  });
}

/** @param {Step} step @param {string | undefined} better */
function showBoard(step, better) {
  const size = { width: SQUARE, height: SQUARE };
  const shapes = [];
  for (let row = 0; row < 8; row++)
    for (let file = 0; file < 8; file++)
      shapes.push(
        draw("rect", { ...corner(file, row), ...size, class: (file + row) % 2 ? "light" : "dark" }),
      );
  if (step.move && step.move !== "0000")
    shapes.push(...endsOf(step.move).map((at) => draw("rect", { ...at, ...size, class: "moved" })));
  for (let i = 0; i < 8; i++) {
    const { x, y } = corner(i, i);
    shapes.push(draw("text", { x: x + SQUARE - 5, y: 8 * SQUARE - 2 }, "abcdefgh"[i]));
    shapes.push(draw("text", { x: 1, y: y + 7 }, String(i + 1)));
  }
  const board = step.fen.split(" ")[0].replace(/\d/g, (gap) => " ".repeat(Number(gap)));
  [...board.replaceAll("/", "")].forEach((letter, at) => {
    const href = `#${letter < "a" ? "w" : "b"}${letter.toLowerCase()}`;
    if (letter !== " ") shapes.push(draw("use", { ...corner(at % 8, 7 - (at >> 3)), href }));
  });
  byId("board").replaceChildren(...shapes, ...(better ? [arrow(better)] : []));
  byId("board").setAttribute("aria-label", step.fen);
}

function showGraph() {
  const { width, height, margin } = GRAPH;
  const spacing = (width - 2 * margin) / Math.max(plies.length - 1, 1);
  const points = plies.map((ply, at) => [
    margin + at * spacing,
    height / 2 - ply.chances * (height / 2 - margin),
  ]);
  const edge = `0,${points[0][1]} ${points.join(" ")} ${width},${points.at(-1)?.[1]}`;
  const [x] = points[shown];
  byId("graph").replaceChildren(
    draw("polygon", { points: `0,${height} ${edge} ${width},${height}` }),
    draw("line", { x1: 0, x2: width, y1: height / 2, y2: height / 2 }),
    draw("line", { x1: x, x2: x, y1: 0, y2: height, class: "cursor" }),
    ...plies.flatMap(({ judgement }, at) =>
      judgement
        ? [draw("circle", { cx: points[at][0], cy: points[at][1], r: 4.5, class: judgement })]
        : [],
    ),
  );
}

/** @param {string} label @param {Step[]} line */
function lineOf(label, line) {
  const buttons = line.map((step, index) => {
    const button = make(
      "button",
      "",
      index === 0 || isWhites(step) ? numbered(step) : `${step.san}`,
    );
    if (detour?.line === line && detour.index === index) button.ariaCurrent = "step";
    button.onclick = () => show(shown, { line, index });
    return button;
  });
  return make("p", "", make("span", "faint", label), ...buttons);
}

/** @param {Ply} ply */
function showNote(ply) {
  const name = make("strong", ply.judgement ?? "", shown ? numbered(ply) + sign(ply) : "Start");
  const clock = /\[%clk\s+([\d:.]+)\]/.exec(ply.comment ?? "");
  const facts = make("span", "faint", ` · ${score(ply)}${clock ? ` · clock ${clock[1]}` : ""}`);
  const parts = [make("p", "", name, facts)];
  if (ply.judgement) {
    const verdict = ply.judgement[0].toUpperCase() + ply.judgement.slice(1);
    parts.push(make("p", "", `${verdict}. ${ply.reason} ${ply.best_san} was best.`));
    parts.push(
      lineOf("Better: ", ply.best_line ?? []),
      lineOf("After the move: ", ply.played_line ?? []),
    );
  }
  parts.push(make("p", "", ply.comment?.replace(/\[%[^\]]*\]/g, "") ?? ""));
  byId("note").replaceChildren(...parts);
}

const nextMark = () => plies.findIndex((ply, at) => at > shown && ply.judgement);

/** @param {number} at @param {Detour | null} place */
function show(at, place = null) {
  shown = Math.max(0, Math.min(at, plies.length - 1));
  detour = place;
  const ply = plies[shown];
  showBoard(
    detour ? detour.line[detour.index] : ply,
    !detour && ply.judgement ? ply.best : undefined,
  );
  showGraph();
  showNote(ply);
  byId("fault").toggleAttribute("disabled", nextMark() < 0);
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const button = list.querySelectorAll("button")[shown - 1];
  if (button) button.ariaCurrent = "step";
  list.scrollTop = button ? button.offsetTop - list.clientHeight / 2 : 0;
}

/** @param {number} by */
function advance(by) {
  if (!detour) return show(shown + by);
  const index = Math.min(detour.index + by, detour.line.length - 1);
  show(shown, index < 0 ? null : { line: detour.line, index });
}

/** @param {Ply} ply @param {number} index */
function cellsOf(ply, index) {
  const button = make(
    "button",
    ply.judgement ?? "",
    ply.san + sign(ply),
    make("small", "", score(ply)),
  );
  button.onclick = () => show(index + 1);
  const number = make("span", "faint", `${moveNumber(ply)}.`);
  if (isWhites(ply)) return [number, button];
  return index === 0 ? [number, make("span", "faint", "…"), button] : [button];
}

/** @param {Player} player @param {number} color */
function rowOf(player, color) {
  const cells = [
    `${color ? "Black" : "White"}: ${player.name ?? "?"}`,
    player.accuracy === null ? "–" : `${player.accuracy.toFixed(1)}%`,
    ...[player.inaccuracies, player.mistakes, player.blunders, player.mean_loss_cp ?? "–"],
  ];
  return make("tr", "", ...cells.map((cell) => make("td", "", String(cell))));
}

/** @param {Game} game */
function showGame(game) {
  plies = [game.start, ...game.moves];
  document.title = byId("title").textContent = pairing(game);
  byId("occasion").textContent = ["Event", "Site", "Date", "Opening", "Variant"]
    .map((tag) => game.tags[tag]?.replace(/\.?\?+/g, ""))
    .filter((value) => value && value !== "Standard")
    .join(" · ");
  byId("players").replaceChildren(...[game.white, game.black].map(rowOf));
  byId("moves").replaceChildren(...game.moves.flatMap(cellsOf));
  show(0);
}

function flip() {
  isFlipped = !isFlipped;
  show(shown, detour);
}

/** Each has a button and a key. @type {[string, string, () => void][]} */
const actions = [
  ["first", "home", () => show(0)],
  ["back", "arrowleft", () => advance(-1)],
  ["forward", "arrowright", () => advance(1)],
  ["last", "end", () => show(plies.length)],
  ["fault", "n", () => show(Math.max(nextMark(), shown))],
  ["flip", "f", flip],
];
for (const [id, , act] of actions) byId(id).onclick = act;
document.onkeydown = (event) => {
  const action = actions.find(([, key]) => key === event.key.toLowerCase());
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action[2]();
};
byId("graph").onclick = (event) => {
  const box = byId("graph").getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * GRAPH.width - GRAPH.margin;
  show(Math.round((x / (GRAPH.width - 2 * GRAPH.margin)) * (plies.length - 1)));
};

const chooser = /** @type {HTMLSelectElement} */ (byId("games"));
games.forEach((game, at) => chooser.add(new Option(`${at + 1}. ${pairing(game)}`)));
chooser.hidden = games.length < 2;
chooser.onchange = () => showGame(games[chooser.selectedIndex]);
showGame(games[0]);
