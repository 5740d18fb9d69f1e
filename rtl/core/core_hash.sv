// Stages 10 to 12: the hash table. A turn probes it, or stores a node, or else lets in an entry
// from the host or the annex; and it sees all that earlier turns have stored, so the table
// follows the ring's order. An index has two places: one keeps the deeper entry, and the other
// takes what that refuses.
`default_nettype none

module core_hash (
  input  logic              clk_i,
  input  logic              forget_i,
  input  logic [11:0]       forget_address_i,
  input  logic [3:0]        slot10_i,
  input  logic              shares10_i,  // or else the job keeps to its slot's corner
  input  logic              stores10_i,
  input  core_pkg::finding_t finding10_i,
  input  logic              probes10_i,
  input  logic [63:0]       key10_i,
  // From the host or the annex
  input  logic              given_valid_i,
  output logic              given_ready_o,
  input  core_pkg::finding_t given_i,
  output logic              found13_o,
  output core_pkg::entry_t  entry13_o
);
  localparam int IndexBits = wire_pkg::CORE_HASH_INDEX_BITS;
  localparam int CornerBits = wire_pkg::CORE_HASH_CORNER_BITS;
  localparam int CheckBits = wire_pkg::CORE_HASH_CHECK_BITS;
  localparam int Bits = $bits(entry13_o);

  // Stage 10

  core_pkg::finding_t stored;
  core_pkg::entry_t entry;
  logic [63:0] key;
  logic [IndexBits-1:0] index;
  logic stores, shares, unused;
  assign unused = ^{stored, key};
  assign given_ready_o = !probes10_i && !stores10_i;
  assign stores = stores10_i || (given_valid_i && given_ready_o);
  assign shares = shares10_i || given_ready_o;
  assign stored = stores10_i ? finding10_i : given_i;
  assign key = probes10_i ? key10_i : stored.key;
  assign index = shares ? key[IndexBits-1:0] : IndexBits'({slot10_i, key[CornerBits-1:0]});
  assign entry = {key[63-:CheckBits], stored.score, stored.depth, stored.serial,
                  stored.is_lower_bound, stored.hint};

  core_pkg::entry_t entry_q11, entry_q12;
  logic [Bits-1:0] written_q13, written_q14;
  logic [IndexBits-1:0] index_q11, index_q12, index_q13;
  logic [1:0] writes12, writes_q13, writes_q14;  // {deep, fresh}
  logic probes_q11, probes_q12, stores_q11, stores_q12, shares_q11, shares_q12;
  // The same index as the turn that is so many ahead
  logic meets_first_q12, meets_second_q11, meets_third_q11;
  always_ff @(posedge clk_i) begin
    {entry_q11, index_q11, probes_q11, stores_q11, shares_q11} <=
        {entry, index, probes10_i, stores, shares};
    {entry_q12, index_q12, probes_q12, stores_q12, shares_q12} <=
        {entry_q11, index_q11, probes_q11, stores_q11, shares_q11};
    meets_first_q12 <= index_q11 == index_q12;
    meets_second_q11 <= index == index_q12;
    meets_third_q11 <= index == index_q13;
  end

  // Stages 11 and 12: what the three turns ahead have stored is not in the RAM yet.

  for (genvar place = 0; place < 2; place++) begin : g_place
    logic [Bits-1:0] read11, read_q12, latest12;
    core_ram #(.Width(Bits), .AddressBits(IndexBits)) entries (
      .clk_i, .write_i(writes_q13[place]), .write_address_i(index_q13), .write_data_i(written_q13),
      .read_i(probes10_i || stores), .read_address_i(index), .read_data_o(read11)
    );
    always_ff @(posedge clk_i) begin
      read_q12 <= writes_q13[place] && meets_second_q11 ? written_q13 :
                  writes_q14[place] && meets_third_q11 ? written_q14 : read11;
    end
    assign latest12 = writes_q13[place] && meets_first_q12 ? written_q13 : read_q12;
  end

  core_pkg::entry_t fresh, deep, cleared;
  logic is_deep, is_fresh, refuses;
  assign fresh = g_place[0].latest12;
  assign deep = g_place[1].latest12;
  assign is_deep = shares_q12 && deep.depth != '0 && deep.check == entry_q12.check;
  assign is_fresh = fresh.depth != '0 && fresh.check == entry_q12.check;
  assign refuses = !shares_q12 || (deep.serial == entry_q12.serial && deep.depth > entry_q12.depth);
  assign writes12 = stores_q12 ? {!refuses, refuses} : 2'b00;
  always_comb begin
    cleared = entry_q12;
    cleared.depth = '0;
  end

  always_ff @(posedge clk_i) begin
    found13_o <= probes_q12 && (is_deep || is_fresh);
    entry13_o <= is_deep ? deep : fresh;
    writes_q13 <= forget_i ? 2'b11 : writes12;
    index_q13 <= forget_i ? forget_address_i : index_q12;
    written_q13 <= forget_i ? cleared : entry_q12;
    {writes_q14, written_q14} <= {writes_q13, written_q13};
  end
endmodule
