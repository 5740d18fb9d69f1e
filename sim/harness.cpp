// Compiled once for each Verilated model. The build names the model's class (SIM_MODEL), its
// header (SIM_MODEL_HEADER) and the table to define (SIM_HARNESS). With SIM_WATCHED, the model is
// watched_core.sv.
#include "harness.h"

#include <new>
#include <random>

#include SIM_MODEL_HEADER
#if VM_COVERAGE
#include <verilated_cov.h>
#else
#define VM_COVERAGE 0
#endif
#if VM_TRACE_FST
#include <verilated_fst_c.h>
using Trace = VerilatedFstC;
#elif VM_TRACE
#include <verilated_vcd_c.h>
using Trace = VerilatedVcdC;
#endif

namespace {

struct Context : VerilatedContext {
    explicit Context(uint32_t state_seed) {
        threads(1);
        // Noise from power-up would toggle every bit, and pass for coverage.
        if (state_seed && !VM_COVERAGE) {
            randReset(2);
            randSeed(static_cast<int>(state_seed >> 1 | 1));
        }
        traceEverOn(VM_TRACE);
    }
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the context is made before the model
class Harness {
  public:
    explicit Harness(const sim_options &options)
        : context(options.state_seed), model(&context), stalls(options.stall_seed),
          stalling(options.stall_seed != 0), watcher(options.watcher) {
#if VM_TRACE
        if (options.trace_path) {
            model.trace(&trace, 99);
            trace.open(options.trace_path);
        }
#endif
        model.in_valid_i = 0;
        model.out_ready_i = 0;
        model.memory_ready_i = model.memory_answers_i = 0;
        model.rst_ni = 0;
        tick();
        model.rst_ni = 1;
    }

    ~Harness() {
        Verilated::threadContextp(&context);
        model.final();
#if VM_COVERAGE
        static int cores_ended;
        context.coveragep()->write(("core" + std::to_string(cores_ended++) + ".dat").c_str());
#endif
    }

    bool exchange(sim_link &link, int cycles) {
        const int &left = link.receive_count ? link.receive_count : link.send_count;
        awaiting = link.receive_count > 0;
        for (; left && cycles > 0; cycles--) {
            // A word once offered stays on offer.
            offering = link.send_count && (offering || !stall());
            model.in_valid_i = offering;
            if (offering)
                model.in_data_i = *link.send;
            model.out_ready_i = link.receive_count && !stall();
            if (offering && model.in_ready_o) {
                offering = false;
                link.send++;
                link.send_count--;
            }
            if (model.out_valid_o && model.out_ready_i) {
                *link.receive++ = model.out_data_o;
                link.receive_count--;
            }
            tick();
        }
        return !left;
    }

    void step(sim_pins &pins) {
        model.rst_ni = pins.rst_n;
        model.in_valid_i = pins.in_valid;
        model.in_data_i = pins.in_data;
        model.out_ready_i = pins.out_ready;
        model.memory_ready_i = pins.memory_ready;
        model.memory_answers_i = pins.memory_answers;
        model.memory_data_i = pins.read_data;
        tick();
        pins.in_ready = model.in_ready_o;
        pins.out_valid = model.out_valid_o;
        pins.out_data = model.out_data_o;
        pins.memory_valid = model.memory_valid_o;
        pins.memory_writes = model.memory_writes_o;
        pins.memory_address = model.memory_address_o;
        pins.written_data = model.memory_data_o;
    }

  private:
    bool stall() {
        return stalling && stalls() % 3 == 0;
    }

    void tick() {
        set_clock(0);
        set_clock(1);
#if SIM_WATCHED
        if (watcher)
            watch();
#endif
    }

#if SIM_WATCHED
    // A turn is shown once it has passed the last stage that lets anything in.
    void watch() {
        int slot = model.slot_o;
        auto in_stage = [slot](int stage) { return (slot + SLOTS - stage) % SLOTS; };
        turns[slot] = {model.number_o, false, model.holder_o};
        if (model.is_searching_o) {
            turns[slot] = {model.number_o,
                           true,
                           model.holder_o,
                           model.nodes_o,
                           model.ply_o,
                           static_cast<int16_t>(model.depth_o),
                           model.key_o,
                           static_cast<int16_t>(model.eval_o),
                           static_cast<int16_t>(model.best_o),
                           model.moves_counted_o,
                           model.has_answer_o != 0,
                           static_cast<int16_t>(model.answer_o)};
        }
        arrivals[slot] = {model.starts_o != 0, model.is_searching_o && model.is_cancelled_o,
                          model.is_replying_o != 0};
        arrivals[in_stage(7)].takes_residual = model.takes_residual7_o;
        int shown = in_stage(10);
        arrivals[shown].takes_entry = model.takes_entry10_o;
        arrivals[shown].drops_report = model.drops_report10_o;
        watcher->see(watcher, shown, &turns[shown], arrivals[shown]);
    }
#endif

    void set_clock(int level) {
        model.clk_i = level;
        model.eval();
#if VM_TRACE
        if (awaiting && trace.isOpen() && !(watcher && watcher->pauses_trace)) {
            trace.dump(context.time());
            context.timeInc(1);
        }
#endif
    }

    Context context;
    SIM_MODEL model;
#if VM_TRACE
    Trace trace;
#endif
    std::minstd_rand stalls;
    bool stalling;
    core_watcher *watcher;
    bool offering = false;
    bool awaiting = false; // a result; loading the weights would only swell a trace
#if SIM_WATCHED
    static constexpr int SLOTS = 16;
    core_turn turns[SLOTS] = {};
    core_arrivals arrivals[SLOTS] = {};
#endif
};

void *create(const sim_options *options) {
    try {
        return new Harness(*options);
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}

void destroy(void *rtl) {
    delete static_cast<Harness *>(rtl);
}

bool exchange(void *rtl, sim_link *link, int cycles) {
    return static_cast<Harness *>(rtl)->exchange(*link, cycles);
}

void step(void *rtl, sim_pins *pins) {
    static_cast<Harness *>(rtl)->step(*pins);
}

} // namespace

const sim_harness SIM_HARNESS = {create, destroy, exchange, step};
