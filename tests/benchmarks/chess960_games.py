"""Whole games of Chess960 against Stockfish, with python-chess as a second referee.

Usage: chess960_games.py [GAMES [NODES]]; two fifths of the games are with --accel model.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import chess.pgn

ZAFFRE = Path(__file__).resolve().parents[2] / "build" / "zaffre"
STOCKFISH = "/usr/games/stockfish"
GAMES = int(sys.argv[1]) if sys.argv[1:] else 100
NODES = int(sys.argv[2]) if sys.argv[2:] else 500
FAULTS = ("illegal_move", "crash", "hang", "time_forfeit")


def is_sound(game: chess.pgn.Game) -> bool:
    """Every move is legal, and the game ended as the rules say."""
    board = game.end().board()
    is_claimed = board.is_repetition(3) or board.is_fifty_moves()
    result = board.result() if board.is_game_over() or not is_claimed else "1/2-1/2"
    return not game.errors and board.chess960 and game.headers["Result"] == result


def count_castlings(game: chess.pgn.Game, by_zaffre: bool) -> int:
    color = game.headers["White"].startswith("Zaffre") == by_zaffre
    board, count = game.board(), 0
    for move in game.mainline_moves():
        count += board.turn == color and board.is_castling(move)
        board.push(move)
    return count


def play(accel: str, count: int, seed: int, pgn: Path) -> bool:
    flags = ["--chess960", "--opening-plies", 0, "--games", count, "--nodes", NODES, "--seed", seed]
    words = [ZAFFRE, "match", "--engine2", STOCKFISH, "--accel", accel, *flags, "--pgn", pgn]
    output = subprocess.check_output([*map(str, words), "--json", "--quiet"], text=True)
    endings = json.loads(output.splitlines()[-1])["endings"]
    faults = sum(endings[fault] for fault in FAULTS)
    with pgn.open(encoding="utf-8") as stream:
        games = [game for _ in range(count) if (game := chess.pgn.read_game(stream))]
    sound = sum(map(is_sound, games))
    own, other = (sum(count_castlings(game, who) for game in games) for who in (True, False))
    print(
        f"--accel {accel}: {sound} of {count} games are sound, with {faults} faults;"
        f" Zaffre castled {own} times and Stockfish {other}."
    )
    return sound == count and faults == 0 and own > 0


def main() -> None:
    with_cores = 2 * GAMES // 5
    with tempfile.TemporaryDirectory() as folder:
        passed = [
            play("none", GAMES - with_cores, 1, Path(folder) / "none.pgn"),
            play("model", with_cores, 2, Path(folder) / "model.pgn"),
        ]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
