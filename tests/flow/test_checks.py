"""The checks that stand between a routed design and a shipped bitstream."""

import copy
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "rtl/flow"))
import bitstream
import legality
import packing


def cell(kind, site, connections=(), **parameters):
    return {
        "type": f"TRELLIS_{kind}",
        "attributes": {"NEXTPNR_BEL": site if "/" in site else f"X4/Y5/SLICE{site}"},
        "connections": {port: [net] for port, net in dict(connections).items()},
        "parameters": parameters,
    }


def net(pin, lut_input, lut, column=4):
    tile = f"X{column}/Y5"
    pip = f"{tile}/0_0_{pin}{lut}->0_0_{lut_input}{lut}_SLICE"
    return {"attributes": {"ROUTING": f"{tile}/{lut_input}{lut}_SLICE;{pip};1"}}


CLOCKED = {"CLK": 1, "CE": 2, "M": 9}
LEGAL = {
    "cells": {
        "lut": cell("COMB", "A.K0", {"F": 7}),
        "fed": cell("FF", "A.FF0", {"CLK": 1, "CE": 2, "DI": 7}),
        "other": cell("FF", "A.FF1", CLOCKED),
        "free": cell("FF", "B.FF0", CLOCKED | {"CE": 3}),
        "carry": cell("COMB", "D.K0", MODE="CCU2"),
        "ram": cell("COMB", "X6/Y5/SLICEA.K0", MODE="DPRAM"),
        "port": cell("RAMW", "X6/Y5/SLICEC.RAMW"),
    },
    "netnames": {"a": net("D", "A", 0), "b": net("A", "B", 6), "c": net("C", "C", 0, column=6)},
}


def faults_with(part, name, thing):
    module = copy.deepcopy(LEGAL)
    module[part][name] = thing
    return legality.faults({"modules": {"top": module}})


def test_a_legal_design_passes():
    assert faults_with("cells", "new", cell("COMB", "A.K1")) == []


@pytest.mark.parametrize(
    "name, wrong, said",
    [
        ("other", cell("FF", "A.FF1", CLOCKED | {"CE": 3}), "different enables"),
        ("free", cell("FF", "B.FF0", CLOCKED | {"CLK": 4}), "different clocks"),
        ("free", cell("FF", "B.FF0", CLOCKED | {"LSR": 4}), "different clocks"),
        ("free", cell("FF", "B.FF0", CLOCKED, SRMODE="ASYNC"), "different clocks"),
        ("free", cell("FF", "B.FF0", CLOCKED, CLKMUX="INV"), "inverted"),
        ("lut", cell("COMB", "A.K1", {"F": 7}), "not beside"),
        ("new", cell("COMB", "D.K1"), "carry chain"),
        ("new", cell("COMB", "A.K0", {"F": 7}), "is taken"),
        ("new", cell("COMB", "C.FF0"), "cannot hold"),
        ("new", cell("COMB", "X6/Y5/SLICED.K0", MODE="DPRAM"), "outside slices"),
        ("new", cell("COMB", "X6/Y5/SLICEC.K1"), "write port"),
    ],
)
def test_an_illegal_tile_is_named(name, wrong, said):
    (fault,) = faults_with("cells", name, wrong)
    assert said in fault


@pytest.mark.parametrize(
    "wrong, said",
    [
        (net("B", "C", 6), "may not be swapped"),
        (net("A", "B", 0, column=6), "may not be swapped"),
        (net("A", "A", 0), "use this wire"),
    ],
)
def test_an_illegal_route_is_named(wrong, said):
    (fault,) = faults_with("netnames", "new", wrong)
    assert said in fault


def test_a_hold_violation_fails_the_build_before_anything_is_packed(tmp_path):
    (tmp_path / "route.log").write_text("Warning: Hold/min time violation for clock 'posedge c':\n")
    with pytest.raises(SystemExit, match="hold time"):
        packing.pack(None, tmp_path)


def test_a_stage_is_kept_only_while_its_code_and_tools_are_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(bitstream, "FLOW", tmp_path)
    (tmp_path / "router").mkdir()
    runs = []
    for code, tool in [("a", "0.11"), ("a", "0.11"), ("b", "0.11"), ("b", "0.12")]:
        (tmp_path / "router/maze.c").write_text(code)
        key = bitstream.key_of(bitstream.LAYOUT_CODE, tool)
        bitstream.stage("Routing", tmp_path, key, lambda run=(code, tool): runs.append(run))
    assert runs == [("a", "0.11"), ("b", "0.11"), ("b", "0.12")]
