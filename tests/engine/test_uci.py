"""UCI as GUIs and scripts use it."""

import random

import chess
import chess.engine
import pytest
from chess.engine import Limit
from uci_client import UciClient

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
FIRST_MOVES = {move.uci() for move in chess.Board().legal_moves}


@pytest.fixture
def engine(zaffre):
    with chess.engine.SimpleEngine.popen_uci(zaffre, timeout=60) as opened:
        yield opened


@pytest.fixture(params=[1, 2], ids=["one rank", "two ranks"])
def client(zaffre, request):
    with UciClient(zaffre) as opened:
        opened.ask(f"uci\nsetoption name Threads value {request.param}\nisready", "readyok")
        yield opened
    assert opened.process.returncode == 0


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("accel", ["none", "model", "sim"])
def test_python_chess_plays_a_whole_game(engine, accel, ranks):
    engine.configure({"Accelerator": accel, "Threads": ranks})
    board = chess.Board()
    while not board.is_game_over(claim_draw=True):
        # The weaker side makes the game short.
        move = engine.play(board, Limit(nodes=5000) if board.turn else Limit(depth=1)).move
        assert move in board.legal_moves
        board.push(move)
    assert board.ply() > 10


def test_a_game_with_pondering(engine):
    board = chess.Board()
    clocks = Limit(white_clock=0.5, black_clock=0.5, white_inc=0.01, black_inc=0.01)
    for turn in range(8):
        played = engine.play(board, clocks, ponder=True)
        board.push(played.move)
        board.push(played.ponder if turn % 2 and played.ponder else next(iter(board.legal_moves)))
        if board.is_game_over():
            break
    assert board.is_valid()
    assert board.ply() >= 6


def test_a_search_that_stops_anywhere_has_a_move_to_ponder_on(engine):
    board = chess.Board("rnbqkbnr/pp2pppp/3p4/2p5/3PP3/5N2/PPP2PPP/RNBQKB1R b KQkq - 0 3")
    for nodes in range(2000, 12000, 500):
        assert engine.play(board, Limit(nodes=nodes), game=nodes).ponder, nodes


@pytest.mark.parametrize("ending", ["4k3/8/8/8/8/8/8/R3K3 w - -", "4k3/8/8/8/8/8/8/3QK3 w - -"])
def test_it_mates_a_bare_king(engine, ending):
    board = chess.Board(ending)
    while not board.is_game_over(claim_draw=True):
        board.push(engine.play(board, Limit(nodes=20000)).move)
    assert board.is_checkmate()


def test_multipv_gives_distinct_moves_in_order(engine):
    lines = engine.analyse(chess.Board(), Limit(depth=7), multipv=4)
    scores = [line["score"].relative for line in lines]
    assert len({line["pv"][0] for line in lines}) == 4
    assert scores == sorted(scores, reverse=True)


def test_the_losing_side_sees_a_negative_mate(engine):
    found = engine.analyse(chess.Board("7k/8/6K1/8/8/8/8/R7 b - -"), Limit(depth=6))
    assert found["score"].relative == chess.engine.Mate(-1)


@pytest.mark.lengthy
def test_every_switch_changes_the_search(engine):
    board = chess.Board("r2r2k1/pp3pp1/5b1B/7P/P2q2Q1/8/5PP1/1R2R1K1 w - - 2 23")
    switches = {name: option for name, option in engine.options.items() if option.type == "check"}

    def nodes(options):
        return engine.analyse(board, Limit(depth=depth), game=object(), options=options)["nodes"]

    for name in switches.keys() - {
        "Ponder",
        "Scouting",
        "HashExchange",
        "OwnBook",
        "UCI_LimitStrength",
        "UCI_Chess960",
        "UCI_ShowWDL",
    }:
        base, depth = {}, 12
        if name == "LazyEvaluation":
            base = {"UseNetwork": False}
        if name.startswith("Core") or name in ("Lookahead", "Residuals"):
            base, depth = {"Accelerator": "model"}, 7
        if name == "Ballot":
            base, depth = {"VirtualBoard": "fifo", "NodeNanoseconds": 7000}, 7
        if name in ("CoreSelectivity", "HostPV"):
            base, depth = {"Accelerator": "model", "Lookahead": False}, 3
        assert nodes(base | {name: True}) != nodes(base | {name: False}), name


def test_every_form_of_go(client):
    for limits in [
        "depth 3",
        "nodes 1",
        "movetime 20",
        "mate 1",
        "wtime 300 btime 300",
        "wtime 300 btime 300 winc 10 binc 10 movestogo 1",
        "wtime 0 btime -20",
        "depth 0",
    ]:
        assert client.best_move(f"position startpos\ngo {limits}") in FIRST_MOVES
    assert client.best_move("go searchmoves a2a3 h2h4 depth 5") in {"a2a3", "h2h4"}
    assert client.best_move(f"position fen {MATE_IN_ONE}\ngo mate 3") == "a1a8"
    assert client.best_move("position fen kbK5/pp6/1P6/8/8/8/8/R7 w - -\ngo mate 2") == "a1a6"
    assert client.best_move(f"position fen {MATE_IN_ONE} moves a1a8\ngo depth 3") == "0000"


@pytest.mark.parametrize(
    ("go", "release"),
    [("infinite", "stop"), ("ponder depth 2", "ponderhit"), ("ponder wtime 99 btime 99", "stop")],
)
def test_the_move_is_held_until_it_is_asked_for(client, go, release):
    lines = client.ask(f"position fen {MATE_IN_ONE}\ngo {go}", "info depth 2")
    for _ in range(20):
        lines += client.ask("isready", "readyok")
    assert not any(line.startswith("bestmove") for line in lines)
    assert client.best_move(release) == "a1a8"
    assert client.ask("stop\nisready", "readyok") == ["readyok"]


def test_bad_lines_leave_it_running(client):
    for line, cause in [
        ("fly", "unknown command"),
        ("position fen 8/8/8/8/8/8/8/8 w - -", "no king"),
        ("position startpos moves e2e5", "illegal move 'e2e5'"),
        ("position", "startpos"),
        ("setoption name Hash value lots", "Hash"),
        ("setoption name Hash value 1048576", "MiB"),
        ("setoption name Colour value blue", "Colour"),
        ("setoption name WeightsFile value /no/such file", "/no/such file"),
        ("setoption name Accelerator value abacus", "abacus"),
        ("x" * 2_000_000, "1 MiB"),
    ]:
        said = client.ask(f"{line}\nisready", "readyok")
        assert said[0].startswith("info string error")
        assert cause in said[0]
    assert client.best_move("position startpos\n  GO\tdepth  2\r") in FIRST_MOVES


def test_a_game_of_a_thousand_moves(client):
    board = chess.Board()
    choose = random.Random(1).choice
    while board.ply() < 2000:
        board.push(choose([move for move in board.legal_moves if not board.is_capture(move)]))
        while not any(not board.is_capture(move) for move in board.legal_moves):
            board.pop()
    moves = " ".join(move.uci() for move in board.move_stack)
    best = client.best_move(f"position startpos moves {moves}\ngo depth 6")
    assert chess.Move.from_uci(best) in board.legal_moves


@pytest.mark.parametrize("accel", ["none", "sim"])
@pytest.mark.parametrize("ranks", [1, 2])
def test_a_script_finishes_its_searches(run, accel, ranks):
    script = (
        f"setoption name Threads value {ranks}\nsetoption name Accelerator value {accel}\n"
        "position startpos\ngo depth 5\nposition startpos moves e2e4\ngo depth 6"
    )
    lines = run(input=script).stdout.splitlines()
    last_infos = [lines[i - 1] for i, line in enumerate(lines) if line.startswith("bestmove")]
    assert [info.split()[2] for info in last_infos] == ["5", "6"]


def test_the_end_of_input_stops_an_endless_search(run):
    done = run(input="go infinite\n")
    assert done.returncode == 0
    assert done.stdout.splitlines()[-1].split()[1] in FIRST_MOVES


@pytest.mark.parametrize("link", ["fifo", "uart"])
@pytest.mark.parametrize("node_ns", [700, 7000])
def test_on_a_counted_clock_a_game_does_not_depend_on_earlier_ones(engine, link, node_ns):
    engine.configure({"VirtualBoard": link, "NodeNanoseconds": node_ns})

    def play():
        board, game, nodes = chess.Board(), object(), []
        for _ in range(4):
            found = engine.analyse(board, Limit(time=0.015), game=game)
            nodes.append(found["nodes"])
            board.push(found["pv"][0])
        return nodes

    assert play() == play() == play()
