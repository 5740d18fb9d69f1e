// The static evaluation for the mover, with the job's bias. Threats looks up the terms, Reach sums
// them, and Taper blends them with the totals; score_o holds from then on.
`default_nettype none

module core_eval (
  input  logic               clk_i,
  input  core_pkg::weight_t  weight_i,
  input  logic [3:0]         step_i,
  input  core_pkg::board_t   board_i,
  input  logic               side_i,
  input  core_pkg::totals_t  totals_i,
  input  logic signed [15:0] bias_i,
  output logic signed [15:0] score_o
);
  localparam logic signed [20:0] ScoreMax = 21'sd20000;

  function automatic logic signed [20:0] clamp(input logic signed [20:0] score);
    clamp = score > ScoreMax ? ScoreMax : score < -ScoreMax ? -ScoreMax : score;
  endfunction

  logic [19:0] white_mg, white_eg, black_mg, black_eg, terms_mg_q, terms_eg_q;
  logic look;
  assign look = step_i == core_pkg::Threats;

  core_terms #(.Black(1'b0)) white (
    .clk_i, .weight_i, .look_i(look), .board_i, .side_i, .mg_o(white_mg), .eg_o(white_eg)
  );
  core_terms #(.Black(1'b1)) black (
    .clk_i, .weight_i, .look_i(look), .board_i, .side_i, .mg_o(black_mg), .eg_o(black_eg)
  );

  logic signed [20:0] eg, mg_less_eg, raw_q;
  logic signed [6:0] phase;
  logic signed [25:0] blend;
  logic [19:0] mg_sum, eg_sum;
  logic unused_key;
  assign unused_key = ^totals_i.key;
  assign mg_sum = totals_i.mg + terms_mg_q;
  assign eg_sum = totals_i.eg + terms_eg_q;
  assign eg = {eg_sum[19], eg_sum};
  assign mg_less_eg = {mg_sum[19], mg_sum} - eg;
  assign phase = totals_i.phase >= 9'd32 ? 7'sd32 : {2'b00, totals_i.phase[4:0]};
  // For Black, -x is ~(x - 1), and the inversion can wait until after the shift.
  assign blend = mg_less_eg * phase + $signed({eg - {20'b0, side_i}, {5{side_i}}});

  always_ff @(posedge clk_i) begin
    if (step_i == core_pkg::Reach) begin
      terms_mg_q <= white_mg - black_mg;
      terms_eg_q <= white_eg - black_eg;
    end
    if (step_i == core_pkg::Taper) raw_q <= 21'(blend >>> 5) ^ {21{side_i}};
  end

  assign score_o = 16'(clamp(clamp(raw_q) + {{5{bias_i[15]}}, bias_i}));
endmodule
