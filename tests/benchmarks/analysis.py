"""How many of Stockfish's blunders does `zaffre analyse` mark as mistakes or worse?

The sample is drawn, by a seed, from the decisive games of 30 to 60 plies in the shared games.
Short decisive games are where strong players blunder. Stockfish searches every position to a fixed
depth, and a blunder is a move other than its best that lowers the mover's winning chances by 0.3.
Its scores are kept in a cache file, so a stopped run goes on, and a second run costs only ours.
"""

import argparse
import io
import json
import math
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.pgn

ROOT = Path(__file__).resolve().parents[2]
PLIES = range(30, 61)
BLUNDER = 0.3
BAR = 0.9
CACHE_VERSION = 1

Verdict = tuple[int, str | None]  # White's score, and the best move
Place = tuple[int, int]  # game and ply, both from 1


def draw_sample(folder: Path, count: int, seed: int) -> list[chess.pgn.Game]:
    texts = []
    for path in sorted(folder.rglob("*.pgn")):
        texts += re.split(r"(?m)^(?=\[Event )", path.read_text(encoding="latin-1"))[1:]
    random.Random(seed).shuffle(texts)
    sample: dict[str, chess.pgn.Game] = {}
    for text in texts:
        game = chess.pgn.read_game(io.StringIO(text))
        decisive = game and not game.errors and game.headers["Result"] in ("1-0", "0-1")
        if game and decisive and game.end().ply() in PLIES:
            sample[name_of(game)] = game
        if len(sample) == count:
            break
    return list(sample.values())


def name_of(game: chess.pgn.Game) -> str:
    return " ".join(move.uci() for move in game.mainline_moves())


def search_game(
    oracle: chess.engine.SimpleEngine, game: chess.pgn.Game, depth: int
) -> list[Verdict]:
    verdicts = []
    for node in [game, *game.mainline()]:
        info = oracle.analyse(node.board(), chess.engine.Limit(depth=depth), game=game)
        best = info["pv"][0].uci() if info.get("pv") else None
        verdicts.append((info["score"].white().score(mate_score=100_000), best))
    return verdicts


def fill_cache(options: argparse.Namespace, sample: list[chess.pgn.Game]) -> list[list[Verdict]]:
    cache = {"version": CACHE_VERSION, "depth": options.depth, "games": {}}
    if options.cache.exists():
        cache = json.loads(options.cache.read_text())
    if (cache["version"], cache["depth"]) != (CACHE_VERSION, options.depth):
        sys.exit(f"{options.cache} is of another version or depth")
    known = cache["games"]
    for number, game in enumerate(sample, 1):
        if name_of(game) not in known:
            with chess.engine.SimpleEngine.popen_uci(options.stockfish, timeout=600) as oracle:
                known[name_of(game)] = search_game(oracle, game, options.depth)
            draft = options.cache.with_suffix(".tmp")
            draft.write_text(json.dumps(cache))
            draft.replace(options.cache)
            print(f"Stockfish: game {number} of {len(sample)}", file=sys.stderr)
    return [known[name_of(game)] for game in sample]


def chances(score_cp: int) -> float:
    return math.tanh(0.00368208 / 2 * max(-1000, min(1000, score_cp)))


def losses(sample: list[chess.pgn.Game], verdicts: list[list[Verdict]]) -> dict[Place, float]:
    lost = {}
    for number, (game, scores) in enumerate(zip(sample, verdicts, strict=True), 1):
        for ply, move in enumerate(game.mainline_moves(), 1):
            (before, best), (after, _) = scores[ply - 1], scores[ply]
            fall = (chances(before) - chances(after)) * (1 if ply % 2 else -1)
            lost[number, ply] = 0 if move.uci() == best else fall
    return lost


def review(options: argparse.Namespace, sample: list[chess.pgn.Game]) -> dict[Place, Any]:
    """The output has a steady name, so that a stopped review goes on from its journal."""
    command = [options.zaffre, "analyse", "-", "-o", options.cache.with_suffix(".pgn"), "--json"]
    command += options.flags or ["--movetime", "200"]
    games = "".join(f"{game}\n\n" for game in sample)
    done = subprocess.run(command, input=games, stdout=subprocess.PIPE, text=True, check=True)
    moves = json.loads(done.stdout.splitlines()[-1])["moves"]
    return {(move["game"], move["ply"]): move for move in moves}


def report_scale(verdicts: list[list[Verdict]], moves: dict[Place, Any]) -> None:
    pairs = [
        (100 * float(move["eval"]), max(-1000, min(1000, verdicts[game - 1][ply][0])))
        for (game, ply), move in moves.items()
        if move["eval"][0] != "#" and 0.2 <= abs(float(move["eval"])) <= 3.5
    ]
    scale = sum(ours * theirs for ours, theirs in pairs) / sum(ours**2 for ours, _ in pairs)
    print(f"From 0.2 to 3.5 pawns, Stockfish's scores are {scale:.2f} times ours")


def report(lost: dict[Place, float], judged: dict[Place, str | None]) -> float:
    marked = {place for place in lost if judged[place] in ("mistake", "blunder")}
    blunders = {place for place in lost if lost[place] >= BLUNDER}
    for game, ply in sorted(blunders - marked):
        print(f"missed: game {game} ply {ply} lost {lost[game, ply]:.2f}: {judged[game, ply]}")
    share = len(blunders & marked) / len(blunders)
    print(f"{len(blunders & marked)} of {len(blunders)} blunders are marked: {share:.1%}")
    # Marking every move would find them all, so the false alarms are counted too.
    unfounded = sum(lost[place] < BLUNDER / 3 for place in marked)
    print(f"{len(marked)} of {len(lost)} moves are marked; Stockfish finds no fault in {unfounded}")
    return share


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--zaffre", default=str(ROOT / "build" / "zaffre"))
    parser.add_argument("--stockfish", default="/usr/games/stockfish")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data" / "games")
    parser.add_argument("--cache", type=Path, default=ROOT / "build" / "stockfish-verdicts.json")
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--depth", type=int, default=16, help="Stockfish's")
    parser.add_argument("--only-stockfish", action="store_true", help="fill the cache, and stop")
    parser.add_argument("flags", nargs="*", help="for analyse, after --; default --movetime 200")
    options = parser.parse_args()
    if not options.data.is_dir():
        print(f"skipped: there are no games in {options.data}")
        return 0
    sample = draw_sample(options.data, options.games, options.seed)
    verdicts = fill_cache(options, sample)
    if options.only_stockfish:
        return 0
    moves = review(options, sample)
    report_scale(verdicts, moves)
    judged = {place: move["judgement"] for place, move in moves.items()}
    return 0 if report(losses(sample, verdicts), judged) >= BAR else 1


if __name__ == "__main__":
    sys.exit(main())
