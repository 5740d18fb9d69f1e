"""Playing levels."""


def test_a_level_is_the_same_on_any_machine(run_json):
    def play(*flags):
        found = run_json("search", "--elo", 1800, "--set", "Seed=5", "--moves", "1.e4 c5", *flags)
        return found["bestmove"], found["score_cp"], found["nodes"]

    assert play("--movetime", 20_000) == play(
        "--movetime", 60_000, "--accel", "model", "--ranks", 2
    )


def test_a_higher_level_wins(run_json):
    levels = ["--option1", "UCI_Elo=1800", "--option2", "UCI_Elo=1000"]
    flags = ["--option", "UCI_LimitStrength=true", "--option", "Seed=1", "--movetime", 9000]
    assert run_json("match", *levels, *flags, "--games", 10)["wins"] >= 8
