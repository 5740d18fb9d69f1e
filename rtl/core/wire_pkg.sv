// The constants of the wire protocol and of the search, from the lists that the host also compiles.
`default_nettype none

package wire_pkg;
  /* verilator lint_off UNUSEDPARAM */
  localparam int
  `include "core/wire.inc"
  ;
  localparam int
  `include "core/core_rules.inc"
  ;
  /* verilator lint_on UNUSEDPARAM */
endpackage
