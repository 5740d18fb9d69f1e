// The whole board but for its PLL and pads: links, queues, dispatcher, cores and controller.
// All but the cores, the SDRAM and the FT232H's pins runs on the 25 MHz clock. docs/hardware.md
// describes it.
`default_nettype none

module board #(
  parameter int Cores = 1
) (
  input  logic       clk_i,
  input  logic       core_clk_i,
  input  logic       is_locked_i,  // the PLL; at any time
  input  logic       reset_button_i,
  // From the lowest: heartbeat, ready, fault, running, busy, a frame came, a bad one came, FIFO
  output logic [7:0] leds_o,
  // The FT231X
  input  logic       uart_rx_i,
  output logic       uart_tx_o,
  // The FT232H
  input  logic       fifo_clk_i,
  input  logic       fifo_rxf_ni,
  input  logic       fifo_txe_ni,
  input  logic [7:0] fifo_data_i,
  output logic [7:0] fifo_data_o,
  output logic       fifo_drives_o,
  output logic       fifo_oe_no,
  output logic       fifo_rd_no,
  output logic       fifo_wr_no,
  output logic       fifo_siwu_no,
  // The SDRAM, on the cores' clock
  output logic [2:0]  sdram_command_no,
  output logic [1:0]  sdram_bank_o,
  output logic [12:0] sdram_address_o,
  output logic        sdram_masks_o,
  output logic        sdram_drives_o,
  output logic [15:0] sdram_data_o,
  input  logic [15:0] sdram_data_i
);
  // Reset: from power-up, when these registers are 0, until 16 cycles after any cause has gone.

  logic [1:0] may_run_q = '0;
  logic [4:0] calm_q = '0;
  logic rst_n, async_rst_n, barks;
  assign rst_n = calm_q[4];
  always_ff @(posedge clk_i) begin
    may_run_q <= {may_run_q[0], is_locked_i && !reset_button_i};
    calm_q <= !may_run_q[1] || (barks && rst_n) ? '0 : calm_q + {4'b0, !rst_n};
    async_rst_n <= rst_n;
  end

  // Frames in

  logic [31:0] in_word;
  logic [7:0] in_byte, out_byte;
  logic in_byte_valid, out_byte_valid, out_byte_ready, uses_fifo, in_word_valid, is_good, is_bad;
  board_pkg::header_t header;
  board_links links (
    .clk_i, .rst_ni(rst_n), .async_rst_ni(async_rst_n), .uart_rx_i, .uart_tx_o, .fifo_clk_i,
    .fifo_rxf_ni, .fifo_txe_ni, .fifo_data_i, .fifo_data_o, .fifo_drives_o, .fifo_oe_no,
    .fifo_rd_no, .fifo_wr_no, .fifo_siwu_no,
    .in_valid_o(in_byte_valid), .in_data_o(in_byte), .out_valid_i(out_byte_valid),
    .out_ready_o(out_byte_ready), .out_data_i(out_byte), .uses_fifo_o(uses_fifo)
  );
  board_deframer deframer (
    .clk_i, .rst_ni(rst_n), .valid_i(in_byte_valid), .data_i(in_byte),
    .word_valid_o(in_word_valid), .word_o(in_word), .header_o(header), .is_good_o(is_good),
    .is_bad_o(is_bad)
  );

  logic [3:0] control;
  logic runs, hold, is_job, is_cancel, is_sound, took_head_q, job_arrives;
  logic is_entry, is_advice, advice_arrives;
  assign runs = (control & 4'(board_pkg::CONTROL_RUN)) != '0;
  assign hold = (control & 4'(board_pkg::CONTROL_HOLD)) != '0;
  assign is_job = header.kind == 4'(wire_pkg::WIRE_TYPE_JOB);
  assign is_cancel = header.kind == 4'(wire_pkg::WIRE_TYPE_CANCEL);
  assign is_entry = header.kind == 4'(wire_pkg::WIRE_TYPE_ENTRY);
  assign is_advice = is_entry || header.kind == 4'(wire_pkg::WIRE_TYPE_RESIDUALS);
  assign advice_arrives = is_good && is_advice && took_head_q &&
      header.version == 4'(wire_pkg::WIRE_VERSION) &&
      (is_entry ? header.length == 8'(wire_pkg::WIRE_ENTRY_WORDS - 1) :
                  header.length <= 8'(wire_pkg::WIRE_RESIDUALS_MAX));
  assign is_sound = is_good && header.version == 4'(wire_pkg::WIRE_VERSION) &&
      header.tag[board_pkg::LINK_TICKET_BITS-1:0] < 7'(board_pkg::LINK_TICKETS);
  assign job_arrives = is_sound && is_job && took_head_q &&
      header.length >= 8'(wire_pkg::WIRE_JOB_WORDS) &&
      header.length < 8'(wire_pkg::WIRE_JOB_WORDS_MAX);
  // A frame that began to arrive while the queue was in reset has lost its first words.
  logic is_within_q;
  always_ff @(posedge clk_i) begin
    is_within_q <= rst_n && !is_good && !is_bad && (is_within_q || in_word_valid);
    took_head_q <= runs && (took_head_q || !is_within_q);
  end

  logic [31:0] job_word, advice_word, mail_word;
  logic job_valid, job_ready, advice_valid, advice_ready, mail_valid, mail_ready;
  logic [2:0] unused_room, unused_length;
  board_queue #(.AddressBits($clog2(board_pkg::LINK_TICKETS * wire_pkg::WIRE_JOB_WORDS_MAX))) jobs (
    .clk_i, .rst_ni(runs), .write_i(in_word_valid && is_job), .data_i(in_word),
    .commit_i(job_arrives), .drop_i((is_good || is_bad) && !job_arrives),
    .has_room_o(unused_room[0]), .is_short_o(unused_length[0]),
    .valid_o(job_valid), .ready_i(job_ready), .data_o(job_word)
  );
  board_queue advice (
    .clk_i, .rst_ni(runs), .write_i(in_word_valid && is_advice), .data_i(in_word),
    .commit_i(advice_arrives), .drop_i((is_good || is_bad) && !advice_arrives),
    .has_room_o(unused_room[2]), .is_short_o(unused_length[2]),
    .valid_o(advice_valid), .ready_i(advice_ready), .data_o(advice_word)
  );
  board_queue mail (
    .clk_i, .rst_ni(rst_n), .write_i(in_word_valid && !is_job && !is_cancel && !is_advice),
    .data_i(in_word), .commit_i(is_good), .drop_i(is_bad),
    .has_room_o(unused_room[1]), .is_short_o(unused_length[1]),
    .valid_o(mail_valid), .ready_i(mail_ready), .data_o(mail_word)
  );

  // The SDRAM holds the first core's annex.

  logic [64*Cores-1:0] written_words;
  logic [22*Cores-1:0] addresses;
  logic [Cores-1:0] requests, writes;
  logic [63:0] read_word;
  logic sdram_rst_n, sdram_ready, sdram_answers, unused_async, unused_requests;
  assign unused_requests = ^{written_words, addresses, requests, writes};
  board_reset sdram_reset (
    .clk_i(core_clk_i), .rst_ni(async_rst_n), .async_rst_no(unused_async), .rst_no(sdram_rst_n)
  );
  board_sdram sdram (
    .clk_i(core_clk_i), .rst_ni(sdram_rst_n), .valid_i(requests[0]), .ready_o(sdram_ready),
    .writes_i(writes[0]), .address_i(addresses[21:0]), .data_i(written_words[63:0]),
    .answers_o(sdram_answers), .data_o(read_word), .sdram_command_no, .sdram_bank_o,
    .sdram_address_o, .sdram_masks_o, .sdram_drives_o, .sdram_data_o, .sdram_data_i
  );

  // The cores

  logic [Cores-1:0] enabled, core_rst_n, dispatches, pokes, to_core_ready;
  logic [Cores-1:0] from_core_valid, collects, peeks;
  logic [32*Cores-1:0] from_core_words;
  logic [16*Cores-1:0] busy, stopping;
  logic [board_pkg::LINK_TICKETS-1:0] held;
  logic [31:0] dispatched_word, firmware_word, result_word;
  logic [15:0] ended_tag;
  logic [7:0] ended_slot;
  logic dispatcher_is_idle, collector_is_idle, ends, writes_result, commits_result;
  logic has_room, is_short;

  board_dispatcher #(.Cores(Cores)) dispatcher (
    .clk_i, .rst_ni(runs), .enabled_i(enabled), .hold_i(hold), .is_idle_o(dispatcher_is_idle),
    .job_arrives_i(job_arrives), .cancel_arrives_i(is_sound && is_cancel),
    .ticket_i(header.tag[board_pkg::LINK_TICKET_BITS-1:0]),
    .job_valid_i(job_valid), .job_ready_o(job_ready), .job_word_i(job_word),
    .advice_valid_i(advice_valid), .advice_ready_o(advice_ready), .advice_word_i(advice_word),
    .core_valid_o(dispatches), .core_ready_i(to_core_ready), .core_word_o(dispatched_word),
    .ended_slot_i(ended_slot), .ended_tag_o(ended_tag), .ends_i(ends),
    .busy_o(busy), .stopping_o(stopping), .held_o(held)
  );
  for (genvar i = 0; i < Cores; i++) begin : g_core
    board_core core (
      .clk_i, .core_clk_i, .rst_ni(core_rst_n[i]),
      .in_valid_i(dispatches[i] || pokes[i]), .in_ready_o(to_core_ready[i]),
      .in_data_i(dispatcher_is_idle ? firmware_word : dispatched_word),
      .out_valid_o(from_core_valid[i]), .out_ready_i(collects[i] || peeks[i]),
      .out_data_o(from_core_words[32*i+:32]),
      .memory_valid_o(requests[i]), .memory_ready_i(sdram_ready && i == 0),
      .memory_writes_o(writes[i]), .memory_address_o(addresses[22*i+:22]),
      .memory_data_o(written_words[64*i+:64]), .memory_answers_i(sdram_answers && i == 0),
      .memory_data_i(read_word)
    );
  end
  board_collector #(.Cores(Cores)) collector (
    .clk_i, .rst_ni(runs), .enabled_i(enabled), .hold_i(hold), .is_idle_o(collector_is_idle),
    .core_valid_i(from_core_valid), .core_ready_o(collects), .core_words_i(from_core_words),
    .busy_i(busy), .slot_o(ended_slot), .tag_i(ended_tag), .ends_o(ends),
    .has_room_i(has_room), .is_short_i(is_short), .write_o(writes_result),
    .commit_o(commits_result), .word_o(result_word)
  );

  logic writes_reply, commits_reply;
  board_controller #(.Cores(Cores)) controller (
    .clk_i, .rst_ni(rst_n), .barks_o(barks), .control_o(control), .enabled_o(enabled),
    .has_hold_i(dispatcher_is_idle && collector_is_idle),
    .mail_valid_i(mail_valid), .mail_ready_o(mail_ready), .mail_word_i(mail_word),
    .has_reply_room_i(has_room), .reply_write_o(writes_reply), .reply_commit_o(commits_reply),
    .word_o(firmware_word),
    .core_rst_no(core_rst_n), .to_core_valid_o(pokes), .to_core_ready_i(to_core_ready),
    .from_core_valid_i(from_core_valid), .from_core_ready_o(peeks),
    .from_core_words_i(from_core_words),
    .is_bad_frame_i(is_bad), .busy_i(busy), .stopping_i(stopping), .held_i(held)
  );

  // Frames out. Stopping the dispatcher may cut a result short.

  logic [31:0] out_word;
  logic out_word_valid, out_word_ready, ran_q;
  always_ff @(posedge clk_i) ran_q <= runs;
  board_queue replies (
    .clk_i, .rst_ni(rst_n), .write_i(writes_result || writes_reply),
    .data_i(writes_reply ? firmware_word : result_word),
    .commit_i(commits_result || commits_reply), .drop_i(ran_q && !runs && !commits_result),
    .has_room_o(has_room), .is_short_o(is_short),
    .valid_o(out_word_valid), .ready_i(out_word_ready), .data_o(out_word)
  );
  board_framer framer (
    .clk_i, .rst_ni(rst_n), .valid_i(out_word_valid), .ready_o(out_word_ready), .word_i(out_word),
    .valid_o(out_byte_valid), .ready_i(out_byte_ready), .data_o(out_byte)
  );

  // A frame's light stays on long enough to be seen.

  logic [23:0] beat_q;
  logic [1:0] seen_q, shown_q;
  assign leds_o = {uses_fifo, shown_q, busy != '0, runs, control[3:2], beat_q[23]};
  always_ff @(posedge clk_i) begin
    beat_q <= rst_n ? beat_q + 24'd1 : '0;
    seen_q <= (beat_q[20:0] == '0 ? '0 : seen_q) | {is_bad, is_good};
    if (beat_q[20:0] == '0) shown_q <= seen_q;
  end
endmodule
