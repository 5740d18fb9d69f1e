// Stages 7 to 11: the network. Its neurons are running sums, which follow from the parent's.
`default_nettype none

module core_network (
  input  logic               clk_i,
  input  core_pkg::weight_t  weight_i,
  input  core_pkg::change_t  change7_i,
  output logic signed [16:0] network12_o  // for the child's mover, in half centipawns
);
  localparam int Neurons = core_pkg::Neurons;
  localparam int Bits = core_pkg::NeuronBits;
  localparam int WeightBits = wire_pkg::WIRE_NEURON_BITS;
  localparam int LaneBits = 2 * Neurons * Bits;

  logic valid_q8, valid_q9, valid_q10, from_nothing_q8;
  logic [8:0] address10;
  always_ff @(posedge clk_i) begin
    {valid_q8, valid_q9, valid_q10} <= {change7_i.valid, valid_q8, valid_q9};
    from_nothing_q8 <= change7_i.from_nothing;
  end
  core_delay #(.Width(9), .Stages(3)) address (
    .clk_i, .value_i(change7_i.child_address), .value_o(address10)
  );

  logic [LaneBits-1:0] parent_lanes, lanes10;
  core_ram #(.Width(LaneBits)) stack (
    .clk_i, .write_i(valid_q10), .write_address_i(address10), .write_data_i(lanes10),
    .read_i(change7_i.valid), .read_address_i(change7_i.parent_address), .read_data_o(parent_lanes)
  );

  for (genvar part = 0; part < Neurons / 2; part++) begin : g_part
    logic [35:0] lifted, dropped, taken;
    core_rows #(.Part(1 + part)) rows (
      .clk_i, .weight_i, .change7_i, .lifted8_o(lifted), .dropped8_o(dropped), .taken8_o(taken)
    );
  end

  for (genvar lane = 0; lane < 2 * Neurons; lane++) begin : g_lane
    localparam int At = lane % 4 * WeightBits;
    logic [WeightBits-1:0] moved_q9;
    logic [Bits-1:0] kept_q9, sum_q10;
    logic [Bits-2:0] output10;
    always_ff @(posedge clk_i) begin
      if (valid_q8) begin
        moved_q9 <= g_part[lane/4].dropped[At+:WeightBits] -
            g_part[lane/4].lifted[At+:WeightBits];
        kept_q9 <= from_nothing_q8 ? '0 : parent_lanes[lane*Bits+:Bits] -
                   Bits'($signed(g_part[lane/4].taken[At+:WeightBits]));
      end
      if (valid_q9) sum_q10 <= kept_q9 + Bits'($signed(moved_q9));
    end
    // The sides change places with the board.
    assign lanes10[(lane^Neurons)*Bits+:Bits] = sum_q10;
    assign output10 = sum_q10[Bits-1] ? '0 : sum_q10[Bits-2:0];
  end

  for (genvar eight = 0; eight < Neurons / 4; eight++) begin : g_eight
    localparam int At = 8 * eight;
    logic [13:0] sum_q11;
    always_ff @(posedge clk_i) begin
      if (valid_q10) begin
        sum_q11 <= 14'(g_lane[At].output10) + 14'(g_lane[At+1].output10) +
                   14'(g_lane[At+2].output10) + 14'(g_lane[At+3].output10) +
                   14'(g_lane[At+4].output10) + 14'(g_lane[At+5].output10) +
                   14'(g_lane[At+6].output10) + 14'(g_lane[At+7].output10);
      end
    end
  end
  always_ff @(posedge clk_i) begin
    network12_o <= 17'(g_eight[4].sum_q11) + 17'(g_eight[5].sum_q11) + 17'(g_eight[6].sum_q11) +
                   17'(g_eight[7].sum_q11) - 17'(g_eight[0].sum_q11) - 17'(g_eight[1].sum_q11) -
                   17'(g_eight[2].sum_q11) - 17'(g_eight[3].sum_q11);
  end
endmodule
