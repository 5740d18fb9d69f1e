// What the board's modules share: the link's constants, the controller's registers and the CRC.
`default_nettype none

package board_pkg;
  /* verilator lint_off UNUSEDPARAM */
  localparam int
  `include "board/link.inc"
  ;
  localparam int
  `include "registers.inc"
  ;
  /* verilator lint_on UNUSEDPARAM */

  // The first word of a frame, as host/core/wire.inc lays it out.
  typedef struct packed {
    logic [15:0] tag;
    logic [7:0]  length;
    logic [3:0]  version;
    logic [3:0]  kind;
  } header_t;

  // Ethernet's CRC-32. A good frame leaves the residue, once its own CRC has been through.
  localparam logic [31:0] CrcStart = 32'hFFFF_FFFF;
  localparam logic [31:0] CrcResidue = 32'hDEBB_20E3;

  function automatic logic [31:0] crc_step(input logic [31:0] crc, input logic [7:0] data);
    crc_step = crc ^ {24'b0, data};
    for (int i = 0; i < 8; i++) crc_step = crc_step >> 1 ^ ({32{crc_step[0]}} & 32'hEDB8_8320);
  endfunction
endpackage
