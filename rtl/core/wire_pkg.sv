// The wire protocol's constants, from the list that the host also compiles.
`default_nettype none

package wire_pkg;
  /* verilator lint_off UNUSEDPARAM */
  localparam int
  `include "accel/wire.inc"
  ;
  /* verilator lint_on UNUSEDPARAM */
endpackage
