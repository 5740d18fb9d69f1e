// Calls the engine's move to the operator, until it has been played on the physical board.
import { find, remembered } from "./dom.js";
import { PIECE_NAMES, sideToMove } from "./words.js";

const REMINDER_MS = 10_000;
const OFF_THE_BOARD = ["agreement", "resignation", "flag", "arbiter", "abandoned"];
const TONES_HZ = [660, 880];
const TONE_SECONDS = 0.18;

/** @type {AudioContext | null} a browser allows sound only after a click or a key */
let audio = null;
let called = "";
let confirmed = remembered("confirmed");
let reminder = 0;
let isMuted = remembered("muted") === "true";

function chime() {
  const context = audio;
  if (!context || isMuted) return;
  TONES_HZ.forEach((frequency, i) => {
    const start = context.currentTime + i * TONE_SECONDS;
    const tone = new OscillatorNode(context, { frequency });
    const volume = new GainNode(context, { gain: 0.3 });
    volume.gain.setTargetAtTime(0, start + TONE_SECONDS / 2, 0.05);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 2 * TONE_SECONDS);
  });
}

/**
 * Such as "knight g8 takes f6, check".
 * @param {string} san
 * @param {string} move
 */
function spell(san, move) {
  const check = { "+": ", check", "#": ", mate" }[san.slice(-1)] ?? "";
  if (san.startsWith("O-O"))
    return `castles ${san.startsWith("O-O-O") ? "queenside" : "kingside"}${check}`;
  const piece = PIECE_NAMES[/^[A-Z]/.test(san) ? san[0].toLowerCase() : "p"];
  const promotion = move[4] ? `, and becomes a ${PIECE_NAMES[move[4]]}` : "";
  return `${piece} ${move.slice(0, 2)} ${san.includes("x") ? "takes" : "to"} ${move.slice(2, 4)}${promotion}${check}`;
}

function showSound() {
  find("#sound").textContent = isMuted ? "Sound off" : "Sound on";
  find("#sound").setAttribute("aria-pressed", String(!isMuted));
}

/** @param {() => void} onChange */
export function wireCall(onChange) {
  for (const gesture of ["pointerup", "keydown"])
    addEventListener(gesture, () => (audio ??= new AudioContext()));
  find("#confirm").onclick = () => {
    confirmed = remembered("confirmed", called);
    onChange();
  };
  addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && called && target === document.body) find("#confirm").click();
  });
  find("#sound").onclick = () => {
    isMuted = !isMuted;
    remembered("muted", String(isMuted));
    showSound();
    chime();
  };
  showSound();
}

/**
 * @param {Match} match
 * @returns {string | null} the move that waits
 */
export function showCall({ game, fen }) {
  const isEngines =
    game?.last_move && sideToMove(fen) === game.color && !OFF_THE_BOARD.includes(game.ending ?? "");
  const name = isEngines ? [game.number, game.branch, game.ply].join() : "";
  const waiting = name === confirmed ? "" : name;
  if (waiting !== called) {
    clearInterval(reminder);
    if (waiting) chime();
    if (waiting) reminder = setInterval(chime, REMINDER_MS);
  }
  called = waiting;
  find("#call").hidden = !waiting;
  if (!waiting || !game?.last_move) return null;
  const san = game.moves[game.ply - 1];
  find("#call-move").textContent = san;
  find("#call-move").style.setProperty("--letters", san.length);
  find("#call-words").textContent = spell(san, game.last_move);
  return game.last_move;
}
