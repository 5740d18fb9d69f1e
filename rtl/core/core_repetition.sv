// Stages 10 and 11: keeps the keys of each slot's history and path, and looks for the new one among
// them. Only every other position, from four plies back, can be the same. Those are dealt round
// eight banks, so one read of each covers them all.
`default_nettype none

module core_repetition (
  input  logic        clk_i,
  input  logic [3:0]  slot10_i,
  // A key of the job's history; the newest has age 0
  input  logic        loads10_i,
  input  logic [4:0]  age10_i,
  input  logic [31:0] old_key10_i,
  // The new position
  input  logic        enters10_i,
  input  logic [4:0]  ply10_i,
  input  logic [4:0]  past10_i,  // how many plies to look back
  input  logic [31:0] key10_i,
  output logic        repeats12_o
);
  localparam int Banks = (wire_pkg::CORE_LOOK_BACK - 2) / 2;

  logic [5:0] index;
  logic [31:0] key_q11;
  logic [Banks-1:0] hits;
  assign index = loads10_i ? 6'(wire_pkg::CORE_LOOK_BACK - 1) - {1'b0, age10_i}
                           : 6'(wire_pkg::CORE_LOOK_BACK) + {1'b0, ply10_i};

  logic [5:0] nearest;  // four plies back
  assign nearest = 6'(wire_pkg::CORE_LOOK_BACK - 4) + {1'b0, ply10_i};

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    logic [2:0] steps;  // back from the nearest, two plies at a time
    logic [1:0] row;
    logic [31:0] key;
    logic counts_q11;
    assign steps = nearest[3:1] - 3'(bank);
    assign row = nearest[5:4] - {1'b0, {1'b0, nearest[3:1]} + 4'd1 <= 4'(bank)};

    core_ram #(.AddressBits(7)) keys (
      .clk_i,
      .write_i        ((loads10_i || enters10_i) && index[3:1] == 3'(bank)),
      .write_address_i({slot10_i, index[5:4], index[0]}),
      .write_data_i   (loads10_i ? old_key10_i : key10_i),
      .read_i         (enters10_i),
      .read_address_i ({slot10_i, row, nearest[0]}),
      .read_data_o    (key)
    );
    always_ff @(posedge clk_i) counts_q11 <= {1'b0, steps, 1'b0} + 5'd4 <= past10_i;
    assign hits[bank] = counts_q11 && key == key_q11;
  end

  always_ff @(posedge clk_i) begin
    key_q11 <= key10_i;
    repeats12_o <= hits != '0;
  end
endmodule
