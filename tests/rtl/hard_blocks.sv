// Yosys has no simulation models of the ECP5's block RAM and multiplier. These cover the modes
// that it uses for the core; netlist_to_verilog.py refuses any other.
`default_nettype none

// DP16KD. At 36 bits port A writes and port B reads; at 18 bits port A reads a ROM.
module block_ram #(
  parameter int Width = 36,
  parameter logic [64*320-1:0] Init = 0
) (
  input  logic        CLKA, CLKB, CEA, CEB, WEA,
  input  logic [13:0] ADA, ADB,
  input  logic [17:0] DIA, DIB,
  output logic [17:0] DOA, DOB
);
  if (Width == 18) begin : g_rom
    always_ff @(posedge CLKA) if (CEA) DOA <= Init[20*ADA[13:4]+:18];
  end else begin : g_ram
    logic [35:0] words[512];
    logic [35:0] data, mask;
    logic collision;
    assign data = {DIB, DIA};
    assign mask = CEA && WEA ? {{9{ADA[3]}}, {9{ADA[2]}}, {9{ADA[1]}}, {9{ADA[0]}}} : '0;
    assign collision = mask != '0 && ADA[13:5] == ADB[13:5];
    always_ff @(posedge CLKA) words[ADA[13:5]] <= words[ADA[13:5]] & ~mask | data & mask;
    // A word that is read while it is written is undefined, so here it is wrong.
    always_ff @(posedge CLKB) if (CEB) {DOB, DOA} <= words[ADB[13:5]] ^ {36{collision}};
  end
endmodule

// MULT18X18D, with no registers.
module multiplier (
  input  logic [17:0] A, B,
  input  logic        SIGNEDA, SIGNEDB,
  output logic [35:0] P
);
  assign P = {{18{SIGNEDA && A[17]}}, A} * {{18{SIGNEDB && B[17]}}, B};
endmodule
