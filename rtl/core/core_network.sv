// Stages 7 to 12: the network. Its neurons are running sums, which follow from the parent's. A lane
// is one side's sum for one neuron: first the mover's, then the other side's.
`default_nettype none

module core_network (
  input  logic               clk_i,
  input  core_pkg::weight_t  weight_i,
  input  core_pkg::change_t  change7_i,
  input  logic [63:0]        empty8_i,
  output logic signed [21:0] network12_o  // for the child's mover, in 32nds of a centipawn
);
  localparam int Neurons = core_pkg::Neurons;
  localparam int Groups = core_pkg::NeuronGroups;
  localparam int Bits = 8;
  localparam int WeightBits = wire_pkg::WIRE_NEURON_BITS;
  localparam int Parts = wire_pkg::WIRE_TABLE_VICTIMS - wire_pkg::WIRE_TABLE_MOVERS - 1;
  localparam int LaneBits = 2 * Neurons * Bits;

  logic valid_q8, valid_q9, valid_q10, valid_q11, from_nothing_q8;
  logic [8:0] address10;
  always_ff @(posedge clk_i) begin
    {valid_q8, valid_q9, valid_q10, valid_q11} <= {change7_i.valid, valid_q8, valid_q9, valid_q10};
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

  // Block RAM is what limits the network, so a weight may straddle two of them.
  logic [36*Parts-1:0] lifted, dropped, taken;
  for (genvar part = 0; part < Parts; part++) begin : g_part
    core_rows #(.Part(1 + part)) rows (
      .clk_i, .weight_i, .change7_i,
      .lifted8_o(lifted[36*part+:36]), .dropped8_o(dropped[36*part+:36]),
      .taken8_o(taken[36*part+:36])
    );
  end

  // Each six-bit number's square, over 32. As a table it takes no multiplier.
  function automatic logic [511:0] squares(input int count);
    squares = '0;
    for (int i = 0; i < count; i++) squares[8*i+:8] = 8'(i * i / 32);
  endfunction
  localparam logic [511:0] Squares = squares(64);

  for (genvar lane = 0; lane < 2 * Neurons; lane++) begin : g_lane
    localparam int At = lane * WeightBits;
    logic [WeightBits:0] moved_q9;
    logic [Bits-1:0] kept_q9, sum9, sum_q10;
    logic [6:0] square_q10;
    assign sum9 = kept_q9 + Bits'($signed(moved_q9));
    always_ff @(posedge clk_i) begin
      if (valid_q8) begin
        moved_q9 <= (WeightBits + 1)'($signed(dropped[At+:WeightBits])) -
                    (WeightBits + 1)'($signed(lifted[At+:WeightBits]));
        kept_q9 <= from_nothing_q8 ? '0 : parent_lanes[lane*Bits+:Bits] -
                   Bits'($signed(taken[At+:WeightBits]));
      end
      if (valid_q9) begin
        sum_q10 <= sum9;
        // From 96 up, a sum stands for a negative one.
        square_q10 <= sum9[7] || sum9[6:5] == '1 ? '0 :
                      sum9[6] ? Squares[8*63+:7] : Squares[{sum9[5:0], 3'b0}+:7];
      end
    end
    // The sides change places with the board.
    assign lanes10[(lane^Neurons)*Bits+:Bits] = sum_q10;
  end

  // The output weights are chosen by the number of men, in fours.
  logic [4:0] vacancies_q9;
  logic [2:0] bucket_q10;
  logic [2*Groups*8-1:0] outputs10, outputs_q11;
  always_ff @(posedge clk_i) begin
    if (valid_q8) vacancies_q9 <= 5'($countones(empty8_i));
    bucket_q10 <= ~vacancies_q9[4:2];
    outputs_q11 <= outputs10;
  end
  for (genvar four = 0; four < Groups / 2; four++) begin : g_outputs
    core_slot_ram #(.Width(32), .AddressBits(3)) outputs (
      .clk_i,
      .write_i        (weight_i.valid && weight_i.select == 6'(wire_pkg::WIRE_TABLE_OUTPUTS) &&
                       weight_i.address[8:3] == 6'(four)),
      .write_address_i(weight_i.address[2:0]),
      .write_data_i   (weight_i.data[31:0]),
      .read_address_i (bucket_q10),
      .read_data_o    (outputs10[32*four+:32])
    );
  end

  for (genvar group = 0; group < 2 * Groups; group++) begin : g_group
    localparam int At = (group < Groups ? Neurons : 0) + 8 * (group % Groups);
    logic [9:0] sum_q11;
    logic signed [17:0] product11;
    always_ff @(posedge clk_i) begin
      if (valid_q10) begin
        sum_q11 <= 10'(g_lane[At].square_q10) + 10'(g_lane[At+1].square_q10) +
                   10'(g_lane[At+2].square_q10) + 10'(g_lane[At+3].square_q10) +
                   10'(g_lane[At+4].square_q10) + 10'(g_lane[At+5].square_q10) +
                   10'(g_lane[At+6].square_q10) + 10'(g_lane[At+7].square_q10);
      end
    end
    assign product11 = $signed({1'b0, sum_q11}) * $signed(outputs_q11[8*group+:8]);
  end

  for (genvar four = 0; four < Groups / 2; four++) begin : g_four
    logic signed [19:0] sum_q12;
    always_ff @(posedge clk_i) begin
      if (valid_q11) begin
        sum_q12 <= 20'(g_group[4*four].product11) + 20'(g_group[4*four+1].product11) +
                   20'(g_group[4*four+2].product11) + 20'(g_group[4*four+3].product11);
      end
    end
  end
  assign network12_o = 22'(g_four[0].sum_q12) + 22'(g_four[1].sum_q12) + 22'(g_four[2].sum_q12) +
                       22'(g_four[3].sum_q12);

  logic unused;
  assign unused = ^{lifted, dropped, taken, vacancies_q9[1:0]};
endmodule
