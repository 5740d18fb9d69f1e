// Stages 10 to 12: where the slots of each crew are. A move is taken if it leads to a node that
// another is inside. When a node is stored, all others inside it are recalled to its parent, and
// given its score. Each turn sees what the one just ahead has done.
`default_nettype none

module core_paths (
  input  logic               clk_i,
  input  core_pkg::turn_t    turn10_i,
  // A child that has been made
  input  logic               has_child10_i,
  input  logic               may_defer10_i,
  input  logic [63:0]        key10_i,
  input  logic [4:0]         depth10_i,
  output logic               is_taken13_o,
  // Or the node that the slot leaves
  input  logic               stores10_i,
  input  core_pkg::finding_t finding10_i,
  // In place of whatever this turn has done
  output logic               is_recalled13_o,
  output logic [4:0]         resumed_ply13_o,
  output logic [15:0]        score13_o  // of the child there
);
  localparam int TagBits = wire_pkg::CORE_CREW_TAG_BITS;
  localparam int LevelBits = $clog2(wire_pkg::CORE_CREW_PLIES);

  // Stage 10. A node's level is its parent's ply.

  logic [4:0] level;
  logic in_crew, is_in_sight, unused;
  assign unused = ^{turn10_i, finding10_i, key10_i};
  assign level = turn10_i.ply - {4'b0, stores10_i};
  assign in_crew = turn10_i.takes_help && turn10_i.phase == core_pkg::Searching;
  assign is_in_sight = in_crew && level < 5'(wire_pkg::CORE_CREW_PLIES);

  logic [TagBits-1:0] tag_q11;
  logic [LevelBits-1:0] level_q11, level_q12;
  logic [15:0] score_q11, score_q12;
  logic [4:0] ply_q11, ply_q12;
  logic [3:0] slot_q11, slot_q12, slot_q13;
  logic in_crew_q11, marks_q11, may_defer_q11, recalls_q11;
  logic in_crew_q12, marks_q12, may_defer_q12, recalls_q12;
  always_ff @(posedge clk_i) begin
    // The same position is another node in another job, or at another depth.
    tag_q11 <= (stores10_i ? finding10_i.key[TagBits-1:0] : key10_i[TagBits-1:0]) ^
               TagBits'({stores10_i ? finding10_i.depth : depth10_i, turn10_i.holder});
    level_q11 <= level[LevelBits-1:0];
    {score_q11, ply_q11, slot_q11} <= {finding10_i.score, turn10_i.ply, turn10_i.slot};
    {in_crew_q11, may_defer_q11} <= {in_crew, may_defer10_i};
    {marks_q11, recalls_q11} <= {is_in_sight && has_child10_i, is_in_sight && stores10_i};

    {level_q12, score_q12, ply_q12, slot_q12} <= {level_q11, score_q11, ply_q11, slot_q11};
    {in_crew_q12, marks_q12, may_defer_q12, recalls_q12} <=
        {in_crew_q11, marks_q11, may_defer_q11, recalls_q11};
    slot_q13 <= slot_q12;
  end

  // Stages 11 and 12. A slot is inside the nodes of its path down to its height.

  logic [79:0] heights;
  logic [255:0] scores;
  logic [15:0] others, recalled;
  logic [4:0] own_height, next_height;
  logic is_recalled, is_taken;
  assign own_height = heights[5*slot_q12+:5];
  assign is_recalled = in_crew_q12 && recalled[slot_q12] && own_height < ply_q12;
  assign is_taken = marks_q12 && may_defer_q12 && others != '0;
  assign next_height = !in_crew_q12 ? '0 : is_recalled ? own_height :
                       marks_q12 && !is_taken ? ply_q12 + 5'd1 : ply_q12;

  for (genvar slot = 0; slot < 16; slot++) begin : g_slot
    logic [TagBits-1:0] tag11;
    logic [15:0] score_q;
    logic [4:0] height_q;
    logic matches_q12, is_recalled_q;
    core_slot_ram #(.Width(TagBits), .AddressBits(LevelBits)) path (
      .clk_i, .write_i(marks_q11 && slot_q11 == 4'(slot)), .write_address_i(level_q11),
      .write_data_i(tag_q11), .read_address_i(level_q11), .read_data_o(tag11)
    );
    assign others[slot] = matches_q12 && height_q > 5'(level_q12);
    always_ff @(posedge clk_i) begin
      matches_q12 <= tag11 == tag_q11 && slot_q11 != 4'(slot);
      if (slot_q12 == 4'(slot)) begin
        {height_q, is_recalled_q} <= {next_height, 1'b0};
      end else if (recalls_q12 && others[slot]) begin
        {height_q, is_recalled_q, score_q} <= {5'(level_q12), 1'b1, score_q12};
      end
    end
    assign {heights[5*slot+:5], scores[16*slot+:16]} = {height_q, score_q};
    assign recalled[slot] = is_recalled_q;
  end

  always_ff @(posedge clk_i)
    {is_taken13_o, is_recalled13_o, resumed_ply13_o} <= {is_taken, is_recalled, own_height};
  assign score13_o = scores[{slot_q13, 4'b0}+:16];
endmodule
