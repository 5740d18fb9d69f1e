// What only the operator has.
import { onSubmit } from "./controls.js";
import { find } from "./dom.js";
import { showInvitation, showNotice } from "./frame.js";

/**
 * Takes h:mm:ss, m:ss, or minutes alone.
 * @param {string} text
 */
function readClock(text) {
  if (!/^\d+(:[0-5]\d){0,2}$/.test(text)) return NaN;
  const parts = (text.includes(":") ? text : `${text}:00`).split(":");
  return 1000 * parts.reduce((seconds, part) => 60 * seconds + Number(part), 0);
}

/**
 * @param {State} first
 * @param {import("./controls.js").Act} act
 * @param {() => GameSummary | null} shownGame
 * @param {() => void} show
 */
export function wireOperator(first, act, shownGame, show) {
  showInvitation(find("#player-invitation"), first.player_link ?? "", "For the player only");
  find("#pause").onclick = () => act(find("#pause").textContent.toLowerCase());
  find("#takeback").onclick = () => act("takeback");
  find("#delay").onchange = async () => {
    await act("analysis", { delay_seconds: Number(find("#delay").value) });
    show(); // whatever the server now has
  };
  onSubmit("#rule", ({ result }) => act("result", { result, game: shownGame()?.number }));
  onSubmit("#set-clocks", async (fields) => {
    const given = Object.entries(fields).filter(([, text]) => text);
    if (given.length && given.every(([, text]) => readClock(text) > 0)) {
      return act(
        "clocks",
        Object.fromEntries(given.map(([name, text]) => [name, readClock(text)])),
      );
    }
    showNotice("Write a clock as 1:30:00 or 45:00.");
    return false;
  });
}

/**
 * @param {Match} match
 * @param {GameSummary | null} shown a ruling is about the game on the screen
 */
export function showOperator({ game, checks, analysis_delay_seconds: delay }, shown) {
  const isPlaying = game !== null && !game.outcome;
  find("#pause").textContent = game?.paused ? "Resume" : "Pause";
  find("#pause").classList.toggle("primary", Boolean(game?.paused));
  for (const button of ["#pause", "#set-clocks button"]) find(button).disabled = !isPlaying;
  find("#rule button").disabled = !shown;
  find("#rule button").textContent = shown?.outcome ? `Correct game ${shown.round}` : "End game";
  find("#takeback").disabled = !game?.ply && !game?.outcome;
  find("#checks").textContent = `Checked before play — ${checks.join("; ")}.`;
  if (!find(`#delay [value="${delay}"]`))
    find("#delay").add(new Option(`${delay} seconds late`, String(delay)));
  find("#delay").value = String(delay);
}
