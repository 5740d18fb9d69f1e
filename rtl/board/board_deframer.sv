// Turns the link's bytes into a frame's words. They go out before the CRC is known, and a verdict
// follows. Every end byte starts afresh, so noise costs only the frames that it touches.
`default_nettype none

module board_deframer (
  input  logic               clk_i,
  input  logic               rst_ni,
  input  logic               valid_i,
  input  logic [7:0]         data_i,
  output logic               word_valid_o,
  output logic [31:0]        word_o,
  output board_pkg::header_t header_o,  // from the first word to the verdict
  output logic               is_good_o,
  output logic               is_bad_o
);
  logic [31:0] crc_q, word;
  logic [10:0] count_q;  // of bytes; stops past the longest frame
  logic [8:0] length;
  logic [7:0] data;
  logic is_escaped_q, ends, is_whole;
  assign ends = data_i == 8'(board_pkg::LINK_END);
  assign data = !is_escaped_q ? data_i :
                data_i == 8'(board_pkg::LINK_ESCAPED_END) ? 8'(board_pkg::LINK_END) :
                                                            8'(board_pkg::LINK_ESCAPE);
  assign word = {data, word_o[31:8]};
  assign length = {1'b0, header_o.length};
  assign is_whole = count_q == {length + 9'd2, 2'b0} && crc_q == board_pkg::CrcResidue;

  always_ff @(posedge clk_i) begin
    {word_valid_o, is_good_o, is_bad_o} <= '0;
    if (valid_i) is_escaped_q <= data_i == 8'(board_pkg::LINK_ESCAPE);
    if (valid_i && ends) begin
      {is_good_o, is_bad_o} <= count_q == '0 ? 2'b00 : {is_whole, !is_whole};
      {count_q, crc_q} <= {11'b0, board_pkg::CrcStart};
    end else if (valid_i && data_i != 8'(board_pkg::LINK_ESCAPE) && count_q != '1) begin
      count_q <= count_q + 11'd1;
      crc_q <= board_pkg::crc_step(crc_q, data);
      word_o <= word;
      if (count_q == 11'd3) header_o <= word;
      word_valid_o <= count_q[1:0] == 2'd3 && (count_q[10:2] == '0 || count_q[10:2] <= length);
    end
    if (!rst_ni) begin
      {word_valid_o, is_good_o, is_bad_o, is_escaped_q} <= '0;
      {count_q, crc_q} <= {11'b0, board_pkg::CrcStart};
    end
  end
endmodule
