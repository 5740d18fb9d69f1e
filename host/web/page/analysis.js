// What the engine thinks: its score, the graph, its line, and its reasons in words.
import { bar, find, make } from "./dom.js";
import { showGraph } from "./graph.js";
import { durationText, lineTexts } from "./words.js";

const REASONS_SHOWN = 4;
const REASON_MIN_CP = 5;
const DRAWISH_MAX_CP = 150;
const GRAPH_SCALE_CP = 300;
const DECIDED_CP = 10_000;

/** @type {[phrase: string, terms: string][]} */
const REASONS = [
  ["has more material", "material imbalance"],
  ["has the pair of bishops", "bishop_pair"],
  ["is better placed", "placement king_relative pieces outposts"],
  ["has the freer pieces", "mobility"],
  ["has more space", "centre_and_space"],
  ["has the sounder pawns", "pawns"],
  ["has better passed pawns", "passed_pawns"],
  ["has more active rooks", "open_files rook_on_seventh"],
  ["has more threats", "threats"],
  ["has the safer king", "king_shelter king_storm king_attack king_danger"],
  ["is cornering the king", "mop_up"],
  ["has drawing chances", "drawish"],
];

/** @param {number} score */
const leader = (score) => (score > 0 ? "White" : "Black");

/** @param {Analysis} analysis */
function verdict({ score_cp: score, mate, source }) {
  if (mate !== undefined)
    return [`#${Math.abs(mate)}`, `${leader(mate)} mates in ${Math.abs(mate)}`];
  if (score === undefined) return ["", source === "book" ? "Playing from its opening book" : ""];
  const size = Math.abs(score);
  const sign = score > 0 ? "+" : score < 0 ? "−" : "";
  if (size >= DECIDED_CP) return [score > 0 ? "1–0" : "0–1", `${leader(score)} has a proven win`];
  const lead = size < 90 ? "a little better" : size < 250 ? "clearly better" : "winning";
  const level = source === "tables" ? "A proven draw" : "The game is level";
  return [sign + (size / 100).toFixed(2), size < 35 ? level : `${leader(score)} is ${lead}`];
}

/**
 * @param {string} startFen
 * @param {Analysis} analysis
 */
function showLine(startFen, { line = [], ply = 0, depth }) {
  const moves = lineTexts(startFen, ply, line);
  const parts = [
    make("small", `The line it expects, ${depth} half-moves deep`),
    make("b", moves.join(" ")),
  ];
  find("#line").replaceChildren(...(line.length ? parts : []));
}

/**
 * The scale for drawish endings shaves something off any lead, so it counts only in a close game.
 * @param {Analysis} analysis
 */
function showReasons({ terms: all = {}, score_cp: total = DECIDED_CP }) {
  /** @type {Record<string, number>} */
  const terms = Math.abs(total) >= DECIDED_CP ? {} : { ...all };
  const isBehind = (terms.drawish ?? 0) * total < 0;
  if (!isBehind || Math.abs(total) > DRAWISH_MAX_CP) delete terms.drawish;
  const reasons = REASONS.map(([phrase, names]) => ({
    phrase,
    score: names.split(" ").reduce((sum, name) => sum + (terms[name] ?? 0), 0),
  }))
    .filter(({ score }) => Math.abs(score) >= REASON_MIN_CP)
    .sort((a, b) => Math.abs(b.score) - Math.abs(a.score))
    .slice(0, REASONS_SHOWN);
  const most = Math.max(Math.abs(reasons[0]?.score ?? 0), 100);
  const rows = reasons.map(({ phrase, score }) =>
    make("li", make("span", `${leader(score)} ${phrase}`), bar(Math.abs(score) / most)),
  );
  if (rows.length) rows.unshift(make("li", make("small", "Where that line leads")));
  find("#terms").replaceChildren(...rows);
}

/**
 * @param {import("./reader.js").Reader} reader
 * @param {import("./reader.js").Sight} sight
 * @param {Analysis} latest
 * @param {Role} role
 */
export function showAnalysis(reader, sight, latest, role) {
  const { match } = reader;
  const { game, record, isLive } = sight;
  const delay = role === "spectator" ? match.analysis_delay_seconds : 0;
  const isCurrent =
    delay >= 0 && latest.game === game?.number && latest.branch === match.game?.branch;
  const graph = (isCurrent ? latest.graph : record?.graph) ?? [];
  const earlier = graph.filter(([ply]) => ply < sight.ply).at(-1);
  const analysis = !isLive ? { score_cp: earlier?.[1] } : isCurrent && !game?.outcome ? latest : {};
  const [score, words] =
    isLive && game?.outcome
      ? [game.result.replaceAll("1/2", "½").replace("-", "–"), game.outcome]
      : verdict(analysis);
  const notes = [
    game?.elo && "as its level sees it",
    delay > match.delay_seconds && `${durationText(delay)} late`,
  ];
  find("#analysis-note").textContent = notes.filter(Boolean).join(", ");
  find("#evaluation").textContent = score;
  find("#assessment").textContent =
    words || (delay < 0 ? "The operator has hidden the analysis" : "Nothing yet");
  showGraph(
    find("#graph"),
    graph.map(([ply, cp]) => [ply + 1, Math.tanh(cp / GRAPH_SCALE_CP)]),
    reader,
    sight,
  );
  showLine(sight.startFen, analysis);
  showReasons(analysis);
}
