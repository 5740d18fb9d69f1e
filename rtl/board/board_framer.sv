// Turns frames into the link's bytes. A frame's words must follow each other with no gap.
`default_nettype none

module board_framer (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        valid_i,
  output logic        ready_o,
  input  logic [31:0] word_i,
  output logic        valid_o,
  input  logic        ready_i,
  output logic [7:0]  data_o
);
  typedef enum logic [1:0] {
    Header,
    Body,
    Crc,
    End
  } state_e;

  state_e state_q;
  logic [31:0] crc_q;
  logic [7:0] left_q, left, data;
  logic [1:0] index_q;
  logic is_escaped_q, is_end, needs_escape, advances;
  assign data = state_q == Crc ? ~crc_q[{index_q, 3'b0}+:8] : word_i[{index_q, 3'b0}+:8];
  assign left = state_q == Header ? word_i[wire_pkg::WIRE_LENGTH_AT+:8] : left_q;
  assign is_end = data == 8'(board_pkg::LINK_END);
  assign needs_escape = (is_end || data == 8'(board_pkg::LINK_ESCAPE)) && !is_escaped_q;
  assign valid_o = valid_i || state_q == Crc || state_q == End;
  assign data_o = state_q == End ? 8'(board_pkg::LINK_END) :
                  needs_escape ? 8'(board_pkg::LINK_ESCAPE) :
                  !is_escaped_q ? data :
                  is_end ? 8'(board_pkg::LINK_ESCAPED_END) : 8'(board_pkg::LINK_ESCAPED_ESCAPE);
  assign advances = valid_o && ready_i && state_q != End && !needs_escape;
  assign ready_o = advances && index_q == 2'd3 && state_q != Crc;

  always_ff @(posedge clk_i) begin
    if (valid_o && ready_i) is_escaped_q <= needs_escape;
    if (advances) begin
      index_q <= index_q + 2'd1;
      if (state_q != Crc) crc_q <= board_pkg::crc_step(crc_q, data);
      if (index_q == 2'd3) begin
        left_q <= left - 8'd1;
        state_q <= state_q == Crc ? End : left == '0 ? Crc : Body;
      end
    end
    if (state_q == End && ready_i) begin
      state_q <= Header;
      {is_escaped_q, crc_q} <= {1'b0, board_pkg::CrcStart};
    end
    // An end byte first, to close whatever a reset cut short.
    if (!rst_ni) begin
      state_q <= End;
      index_q <= '0;
    end
  end

`ifndef SYNTHESIS
  logic was_reset_q = 1'b0;
  core_handshake given_word (
    .clk_i, .is_running_i(was_reset_q && rst_ni), .valid_i, .ready_i(ready_o), .data_i(word_i)
  );
  core_handshake #(.Width(8)) out (
    .clk_i, .is_running_i(was_reset_q && rst_ni), .valid_i(valid_o), .ready_i, .data_i(data_o)
  );
  always_ff @(posedge clk_i) begin
    was_reset_q <= was_reset_q || !rst_ni;
    end_byte_only_ends: assert (data_o != 8'(board_pkg::LINK_END) || state_q == End);
  end
`endif
endmodule
