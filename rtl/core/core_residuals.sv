// Stage 7: the residuals, which the host changes while jobs run. One is written in a turn that
// makes no move, so no read meets a write.
`default_nettype none

module core_residuals (
  input  logic                clk_i,
  input  logic                forget_i,
  input  logic [9:0]          forget_address_i,
  input  logic                given_valid_i,
  output logic                given_ready_o,
  input  core_pkg::residual_t given_i,
  input  core_pkg::change_t   change7_i,
  output logic signed [9:0]   gain9_o  // what the move adds, for White
);
  logic [29:0] addresses;
  logic [23:0] values;
  logic unused;
  assign unused = ^change7_i;
  assign given_ready_o = !change7_i.valid;
  assign addresses = {core_pkg::piece_address(change7_i.taken, !change7_i.black, change7_i.black),
                      core_pkg::piece_address(change7_i.lifted, change7_i.black, change7_i.black),
                      core_pkg::piece_address(change7_i.dropped, change7_i.black, change7_i.black)};

  for (genvar i = 0; i < 3; i++) begin : g_copy
    core_ram #(.Width(8), .AddressBits(10)) residuals (
      .clk_i,
      .write_i        (forget_i || (given_valid_i && given_ready_o)),
      .write_address_i(forget_i ? forget_address_i : given_i.address),
      .write_data_i   (forget_i ? 8'b0 : given_i.value),
      .read_i         (change7_i.valid),
      .read_address_i (addresses[10*i+:10]),
      .read_data_o    (values[8*i+:8])
    );
  end

  always_ff @(posedge clk_i)
    gain9_o <= 10'($signed(values[7:0])) - 10'($signed(values[15:8])) - 10'($signed(values[23:16]));
endmodule
