// The firmware's view of the board: the registers of firmware/registers.inc, and the counters and
// the watchdog behind them.
`default_nettype none

module board_controller #(
  parameter int Cores = 1
) (
  input  logic                clk_i,
  input  logic                rst_ni,
  output logic                barks_o,  // the firmware has stopped
  output logic [3:0]          control_o,
  output logic [Cores-1:0]    enabled_o,
  input  logic                has_hold_i,
  // Requests and replies
  input  logic                mail_valid_i,
  output logic                mail_ready_o,
  input  logic [31:0]         mail_word_i,
  input  logic                has_reply_room_i,
  output logic                reply_write_o,
  output logic                reply_commit_o,
  output logic [31:0]         word_o,  // for a reply or a core
  // The cores
  output logic [Cores-1:0]    core_rst_no,
  output logic [Cores-1:0]    to_core_valid_o,
  input  logic [Cores-1:0]    to_core_ready_i,
  input  logic [Cores-1:0]    from_core_valid_i,
  output logic [Cores-1:0]    from_core_ready_o,
  input  logic [32*Cores-1:0] from_core_words_i,
  // What there is to count and watch
  input  logic                is_bad_frame_i,
  input  logic [16*Cores-1:0] busy_i,
  input  logic [16*Cores-1:0] stopping_i,
  input  logic [board_pkg::LINK_TICKETS-1:0] held_i
);
  logic reads, writes;
  logic [4:0] register;
  logic [31:0] value, read, written;  // the last two have a bit for each register
  board_cpu cpu (
    .clk_i, .rst_ni, .reads_o(reads), .writes_o(writes), .register_o(register), .data_o(word_o),
    .data_i(value)
  );
  assign read = 32'(reads) << register;
  assign written = 32'(writes) << register;

  logic [3:0] selected_q;
  logic [Cores-1:0] core;
  logic selects_all_q, unused;
  assign unused = ^{read, written};
  assign core = selects_all_q ? core_rst_no : Cores'(1) << selected_q;
  assign mail_ready_o = read[board_pkg::REGISTER_MAIL];
  assign reply_commit_o = written[board_pkg::REGISTER_REPLY_LAST];
  assign reply_write_o = written[board_pkg::REGISTER_REPLY] || reply_commit_o;
  assign to_core_valid_o = written[board_pkg::REGISTER_CORE_DATA] ? core : '0;
  assign from_core_ready_o = read[board_pkg::REGISTER_CORE_DATA] ? core : '0;

  logic [32*Cores-1:0] slots, news;
  for (genvar i = 0; i < Cores; i++) begin : g_core
    logic [16:0] news_q;
    assign slots[32*i+:32] = {stopping_i[16*i+:16], busy_i[16*i+:16]};
    assign news[32*i+:32] = {15'b0, news_q};
    always_ff @(posedge clk_i) begin
      news_q <= (read[board_pkg::REGISTER_CORE_NEWS] && core[i] ? '0 : news_q) |
                {from_core_valid_i[i], ~busy_i[16*i+:16]};
    end
  end

  logic [31:0] ticks_q, busy_ticks_q, bad_frames_q;
  logic [23:0] unfed_q;
  logic [8:0] busy_count_q;
  logic lost_word_q;
  assign barks_o = unfed_q[23];
  always_ff @(posedge clk_i) begin
    ticks_q <= ticks_q + 32'd1;
    busy_count_q <= 9'($countones(busy_i));
    busy_ticks_q <= busy_ticks_q + 32'(busy_count_q);
    bad_frames_q <= bad_frames_q + 32'(is_bad_frame_i);
    unfed_q <= written[board_pkg::REGISTER_WATCHDOG] ? '0 : unfed_q + 24'd1;
    if ((to_core_valid_o & ~to_core_ready_i) != '0) lost_word_q <= 1'b1;
    if (written[board_pkg::REGISTER_CORE_SELECT])
      {selects_all_q, selected_q, lost_word_q} <= {word_o[4:0], 1'b0};
    if (written[board_pkg::REGISTER_CONTROL]) control_o <= word_o[3:0];
    if (written[board_pkg::REGISTER_ENABLED]) enabled_o <= word_o[Cores-1:0];
    if (written[board_pkg::REGISTER_CORE_RESET]) core_rst_no <= ~word_o[Cores-1:0];
    if (!rst_ni) {ticks_q, busy_ticks_q, bad_frames_q, unfed_q} <= '0;
    if (!rst_ni) {control_o, enabled_o, core_rst_no} <= '0;
  end

  always_comb begin
    case (register)
      5'(board_pkg::REGISTER_FLAGS): begin
        value = {27'b0, lost_word_q, (from_core_valid_i & core) != '0, has_reply_room_i, has_hold_i,
                 mail_valid_i};
      end
      5'(board_pkg::REGISTER_MAIL): value = mail_word_i;
      5'(board_pkg::REGISTER_CORE_DATA): value = 32'(from_core_words_i >> {selected_q, 5'b0});
      5'(board_pkg::REGISTER_CORE_SLOTS): value = 32'(slots >> {selected_q, 5'b0});
      5'(board_pkg::REGISTER_CORE_NEWS): value = 32'(news >> {selected_q, 5'b0});
      5'(board_pkg::REGISTER_TICKS): value = ticks_q;
      5'(board_pkg::REGISTER_BUSY_TICKS): value = busy_ticks_q;
      5'(board_pkg::REGISTER_BAD_FRAMES): value = bad_frames_q;
      5'(board_pkg::REGISTER_CORES): value = 32'(Cores);
      5'(board_pkg::REGISTER_HELD): value = held_i[31:0];
      5'(board_pkg::REGISTER_HELD + 1): value = held_i[63:32];
      5'(board_pkg::REGISTER_HELD + 2): value = held_i[95:64];
      default: value = '0;
    endcase
  end
endmodule
