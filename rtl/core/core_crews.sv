// Stages 1, 2 and 15: which job each slot searches. An idle slot joins a job that takes help, and
// stays until any of that crew ends it, or until a job is sent to the slot itself.
`default_nettype none

module core_crews (
  input  logic            clk_i,
  input  logic            forget_i,
  input  logic [15:0]     pending_i,  // by slot: it holds a job
  input  core_pkg::turn_t turn1_i,
  output logic            is_dismissed1_o,  // another slot has ended its job
  input  core_pkg::turn_t turn2_i,
  input  logic            ends2_i,
  output logic            joins2_o,
  output logic [3:0]      joined2_o,  // the holder
  input  core_pkg::turn_t turn15_i,
  output logic            starts_own15_o  // in its next turn
);
  function automatic logic [3:0] lowest(input logic [15:0] set);
    lowest = '0;
    for (int slot = 15; slot >= 0; slot--) if (set[slot]) lowest = 4'(slot);
  endfunction

  logic [15:0] wanted_q, started_q, later, holder2;
  logic [3:0] last_joined_q;
  logic is_member1, opens2, is_helper15, unused;
  assign unused = ^{turn1_i, turn2_i, turn15_i};

  assign is_member1 = turn1_i.takes_help && !(turn1_i.starts && turn1_i.holder == turn1_i.slot) &&
                      (turn1_i.phase == core_pkg::Loading || turn1_i.phase == core_pkg::Searching);
  assign is_dismissed1_o =
      is_member1 && (!wanted_q[turn1_i.holder] || (ends2_i && turn2_i.holder == turn1_i.holder));

  assign holder2 = 16'd1 << turn2_i.holder;
  assign opens2 = turn2_i.starts && turn2_i.holder == turn2_i.slot && turn2_i.takes_help;

  // Jobs get helpers in turn.
  assign later = wanted_q & 16'hFFFE << last_joined_q;
  assign joined2_o = later != '0 ? lowest(later) : lowest(wanted_q);
  assign joins2_o = turn2_i.phase == core_pkg::Idle && wanted_q != '0 && !forget_i;

  assign is_helper15 = turn15_i.holder != turn15_i.slot && turn15_i.phase != core_pkg::Replying;
  assign starts_own15_o = pending_i[turn15_i.slot] && !started_q[turn15_i.slot] &&
                          !turn15_i.joins && (turn15_i.phase == core_pkg::Idle || is_helper15);

  always_ff @(posedge clk_i) begin
    wanted_q <= (wanted_q | holder2 & {16{opens2}}) & ~(holder2 & {16{ends2_i}});
    if (joins2_o) last_joined_q <= joined2_o;
    started_q <= pending_i & (started_q | {15'b0, starts_own15_o} << turn15_i.slot);
    if (forget_i) {wanted_q, last_joined_q} <= '0;
  end
endmodule
