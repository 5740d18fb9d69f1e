// The RISC-V processor that runs the firmware, with its RAM. An access above the RAM is to a
// register, and takes one cycle.
`default_nettype none

module board_cpu (
  input  logic        clk_i,
  input  logic        rst_ni,
  output logic        reads_o,
  output logic        writes_o,
  output logic [4:0]  register_o,
  output logic [31:0] data_o,
  input  logic [31:0] data_i
);
  localparam int RamBits = $clog2(board_pkg::RAM_WORDS);

  logic [31:0] address, ram_q, register_q;
  logic [3:0] strobes;
  logic valid, ready_q, starts, is_register, unused;
  assign starts = valid && !ready_q;
  assign is_register = (address & 32'(board_pkg::REGISTERS_AT)) != '0;
  assign reads_o = starts && is_register && strobes == '0;
  assign writes_o = starts && is_register && strobes != '0;
  assign register_o = address[6:2];
  assign unused = ^address;

  /* verilator lint_off PINMISSING */  // the interfaces that are switched off
  picorv32 #(
    .ENABLE_COUNTERS(0), .ENABLE_COUNTERS64(0), .ENABLE_REGS_16_31(0), .BARREL_SHIFTER(1)
  ) picorv32 (
    .clk(clk_i), .resetn(rst_ni), .mem_valid(valid), .mem_ready(ready_q), .mem_addr(address),
    .mem_wdata(data_o), .mem_wstrb(strobes), .mem_rdata(is_register ? register_q : ram_q),
    .pcpi_wr(1'b0), .pcpi_rd(32'b0), .pcpi_wait(1'b0), .pcpi_ready(1'b0), .irq(32'b0)
  );
  /* verilator lint_on PINMISSING */

  // The flow fills this with noise, which ecpbram finds and replaces once the design is routed.
  (* no_rw_check *)
  logic [31:0] ram[board_pkg::RAM_WORDS];
  initial $readmemh(`FIRMWARE_HEX, ram);

  always_ff @(posedge clk_i) begin
    ready_q <= starts;
    register_q <= data_i;
    ram_q <= ram[address[2+:RamBits]];
    for (int i = 0; i < 4; i++)
      if (starts && !is_register && strobes[i]) ram[address[2+:RamBits]][8*i+:8] <= data_o[8*i+:8];
  end
endmodule
