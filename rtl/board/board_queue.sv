// A queue of whole frames. The reader sees a frame's words only once the writer commits it, and
// never those of one that was dropped, or that did not fit.
`default_nettype none

module board_queue #(
  parameter int AddressBits = 9
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        write_i,
  input  logic [31:0] data_i,
  input  logic        commit_i,  // with the last word, or after it
  input  logic        drop_i,
  output logic        has_room_o,  // for any result or status
  output logic        is_short_o,  // a frame added now would not wait long
  output logic        valid_o,
  input  logic        ready_i,
  output logic [31:0] data_o
);
  localparam int Room = 2 * board_pkg::LINK_STATUS_WORDS;

  logic [AddressBits-1:0] head_q, head_d, committed_q, tail_q, free;
  logic writes, reads, overflowed_q, overflowed;
  assign free = ~(head_q - tail_q);
  assign has_room_o = free >= AddressBits'(Room);
  assign is_short_o = ~free < AddressBits'(board_pkg::LINK_BACKLOG_WORDS);
  assign writes = write_i && free != '0;
  assign overflowed = overflowed_q || (write_i && !writes);
  assign head_d = head_q + AddressBits'(writes);
  assign reads = tail_q != committed_q && (!valid_o || ready_i);

  core_ram #(.AddressBits(AddressBits)) storage (
    .clk_i, .write_i(writes), .write_address_i(head_q), .write_data_i(data_i),
    .read_i(reads), .read_address_i(tail_q), .read_data_o(data_o)
  );

  always_ff @(posedge clk_i) begin
    head_q <= drop_i || (commit_i && overflowed) ? committed_q : head_d;
    overflowed_q <= overflowed && !drop_i && !commit_i;
    if (commit_i && !overflowed) committed_q <= head_d;
    tail_q <= tail_q + AddressBits'(reads);
    valid_o <= reads || (valid_o && !ready_i);
    if (!rst_ni) {head_q, committed_q, tail_q, overflowed_q, valid_o} <= '0;
  end

`ifndef SYNTHESIS
  logic was_reset_q = 1'b0;
  core_handshake out (
    .clk_i, .is_running_i(was_reset_q && rst_ni), .valid_i(valid_o), .ready_i, .data_i(data_o)
  );
  always_ff @(posedge clk_i) begin
    was_reset_q <= was_reset_q || !rst_ni;
    if (was_reset_q) begin
      given_one_verdict: assert (!(commit_i && drop_i));
      reads_only_committed: assert (committed_q - tail_q <= head_q - tail_q);
      never_overflows: assert (!writes || head_d != tail_q);
      no_read_meets_a_write: assert (!(writes && reads) || head_q != tail_q);
    end
  end
`endif
endmodule
