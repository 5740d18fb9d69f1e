#include "search/parallel/peers.h"

#include <stddef.h>

#include "base/clock.h"
#include "search/parallel/split.h"

enum {
    /* A busy rank nearly always has a split point within this time. */
    HOLD_REQUEST_NS = 500 * NS_PER_US,
    COUNTERS_PERIOD_NS = 2 * NS_PER_MS,
    /* The taker of so deep a task will soon have tasks to give. */
    PASS_TO_TAKER_MIN_DEPTH = 6,
};

typedef enum {
    MESSAGE_REQUEST, /* gets exactly one task or refusal, though it may be passed on first */
    MESSAGE_WITHDRAW,
    MESSAGE_REFUSAL,
    MESSAGE_TASK,
    MESSAGE_ANSWER,
    MESSAGE_CANCEL,
    MESSAGE_COUNTERS,
    MESSAGE_END,
    MESSAGE_NEWS,
    MESSAGE_UPDATE,
    MESSAGE_ITERATION,
    MESSAGE_LINE,
    MESSAGE_ENTRIES,
    MESSAGE_FAREWELL,
} message_kind;

/* All ranks run one program, so a message is sent as it lies in memory. */
typedef struct {
    message_kind kind;
    unsigned serial; /* a message left over from an earlier search is dropped */
    union {
        uint32_t loan_id;
        task work;
        task_answer answer;
        search_counters counters;
        error_message news;
        hash_batch batch;
        principal_line line;
        task_update update;
        int asker;
    };
} message;

_Static_assert(sizeof(message) <= TRANSPORT_MESSAGE_MAX_BYTES, "a task fits in a message");

static void post(peer_state *peers, int to, message_kind kind, message *note, size_t body_bytes) {
    note->kind = kind;
    note->serial = peers->serial;
    peers->pool->tree->counters.messages++;
    peers->link->send(peers->link, to, note, offsetof(message, work) + body_bytes);
}

static void post_bare(peer_state *peers, int to, message_kind kind) {
    message note;
    post(peers, to, kind, &note, 0);
}

static void post_request(peer_state *peers, int to, int asker) {
    message note;
    note.asker = asker;
    post(peers, to, MESSAGE_REQUEST, &note, sizeof note.asker);
}

static void post_counters(peer_state *peers, message_kind kind) {
    message note;
    note.counters = peers->pool->tree->counters;
    post(peers, 0, kind, &note, sizeof note.counters);
}

void peers_begin(peer_state *peers, scouting_state *scouting, transport *link, unsigned serial,
                 search_result *result) {
    worker_pool *pool = scouting->pool;
    scouting->is_unsent = false;
    *peers = (peer_state){.pool = pool,
                          .scouting = scouting,
                          .link = link,
                          .serial = serial,
                          .result = result,
                          .sharing = hash_sharing_begin(pool->tree, link, pool->now_ns),
                          .asked = NO_RANK,
                          .random = {(uint64_t)pool->rank}};
}

static void release_reserved(peer_state *peers) {
    if (peers->reserved)
        peers->reserved->state = WORKER_FREE;
    peers->reserved = NULL;
}

static void end_search(peer_state *peers) {
    release_reserved(peers);
    peers->pool->is_over = true;
}

static void remove_request(peer_state *peers, int index) {
    peers->requests[index] = peers->requests[--peers->request_count];
}

static void refuse_withdrawn(peer_state *peers, int from) {
    for (int i = 0; i < peers->request_count; i++) {
        if (peers->requests[i].from == from) {
            remove_request(peers, i);
            post_bare(peers, from, MESSAGE_REFUSAL);
            return;
        }
    }
}

static void handle(peer_state *peers, int from, const message *note) {
    switch (note->kind) {
    case MESSAGE_REQUEST:
        peers->requests[peers->request_count++] = (work_request){note->asker, peers->pool->now_ns};
        break;
    case MESSAGE_WITHDRAW:
        refuse_withdrawn(peers, from);
        break;
    case MESSAGE_TASK:
        assert(peers->reserved || peers->pool->is_over);
        if (peers->reserved)
            split_assign(peers->reserved, from, &note->work);
        peers->reserved = NULL;
        /* fall through */
    case MESSAGE_REFUSAL:
        release_reserved(peers);
        peers->asked = NO_RANK;
        peers->was_refused = note->kind == MESSAGE_REFUSAL && !peers->withdrawn;
        break;
    case MESSAGE_ANSWER:
        split_settle(peers->pool, &note->answer);
        break;
    case MESSAGE_CANCEL:
        split_cancel_task(peers->pool, from, note->loan_id);
        break;
    case MESSAGE_FAREWELL:
        peers->farewells++;
        /* fall through */
    case MESSAGE_COUNTERS:
        peers->result->by_rank[from] = note->counters;
        break;
    case MESSAGE_UPDATE:
        split_update_task(peers->pool, from, &note->update);
        break;
    case MESSAGE_ITERATION:
        if (!peers->pool->is_over)
            scouting_hear(peers->scouting, &note->work);
        break;
    case MESSAGE_LINE:
        peers->pool->tree->line = note->line;
        peers->pool->tree->line_is_for_cores = true;
        break;
    case MESSAGE_ENTRIES:
        hash_sharing_receive(&peers->sharing, &note->batch);
        break;
    case MESSAGE_NEWS:
        error_append(&peers->result->news, note->news.text);
        break;
    case MESSAGE_END:
        end_search(peers);
        break;
    }
}

/* A random one of the ranks that have our tasks, and failing that of all the rest. */
static int choose_rank_to_pass_to(peer_state *peers, int asker) {
    int own = peers->pool->rank;
    int chosen = own;
    for (int i = 0, seen = 0; i < peers->pool->loan_count; i++) {
        int taker = peers->pool->loans[i].taker;
        if (taker != own && taker != asker && rng_between(&peers->random, 0, seen++) == 0)
            chosen = taker;
    }
    while (chosen == own || chosen == asker)
        chosen = rng_between(&peers->random, 0, peers->pool->ranks - 1);
    return chosen;
}

/* Of many ranks few have work, so a request follows the tasks instead of being refused. */
static void answer_requests(peer_state *peers, bool has_work) {
    /* With two ranks there is no one else to ask, so a refusal would only cost time. */
    bool may_refuse = peers->pool->ranks > 2;
    bool passes_on = peers->pool->tree->splitting == SPLIT_EARLY;
    int takers[RANKS_MAX];
    int taker_count = 0;
    for (int i = peers->request_count - 1; i >= 0; i--) {
        work_request request = peers->requests[i];
        message note;
        if (split_lend(peers->pool, request.from, &note.work)) {
            post(peers, request.from, MESSAGE_TASK, &note, sizeof note.work);
            if (passes_on && note.work.depth >= PASS_TO_TAKER_MIN_DEPTH)
                takers[taker_count++] = request.from;
        } else if (taker_count > 0 && i % 2) {
            post_request(peers, takers[i / 2 % taker_count], request.from);
        } else if (passes_on && !has_work) {
            post_request(peers, choose_rank_to_pass_to(peers, request.from), request.from);
        } else if (may_refuse &&
                   (!has_work || peers->pool->now_ns - request.since_ns > HOLD_REQUEST_NS)) {
            post_bare(peers, request.from, MESSAGE_REFUSAL);
        } else {
            continue;
        }
        remove_request(peers, i);
    }
    peers->pool->is_asked = peers->request_count > 0;
}

static void spread_news(peer_state *peers) {
    int size = peers->pool->ranks;
    message note;
    for (int taker; (taker = split_take_update(peers->pool, &note.update)) != NO_RANK;) {
        if (taker == peers->pool->rank)
            split_update_task(peers->pool, taker, &note.update);
        else
            post(peers, taker, MESSAGE_UPDATE, &note, sizeof note.update);
    }
    if (hash_sharing_take_due(&peers->sharing, peers->pool->now_ns, &note.batch)) {
        size_t bytes =
            offsetof(hash_batch, entries) + (size_t)note.batch.count * sizeof(sent_entry);
        for (int other = 0; other < size; other++)
            if (hash_sharing_sends_to(&peers->sharing, other))
                post(peers, other, MESSAGE_ENTRIES, &note, bytes);
    }
    if (peers->pool->tree->line_is_for_peers) {
        note.line = peers->pool->tree->line;
        for (int other = 1; other < size; other++)
            post(peers, other, MESSAGE_LINE, &note, sizeof note.line);
        peers->pool->tree->line_is_for_peers = false;
    }
    if (peers->scouting->is_unsent) {
        note.work = peers->scouting->root;
        for (int other = 1; other < size; other++)
            post(peers, other, MESSAGE_ITERATION, &note, sizeof note.work);
        peers->scouting->is_unsent = false;
    }
}

bool peers_serve(peer_state *peers, bool has_work) {
    transport *link = peers->link;
    union {
        message note;
        char room[TRANSPORT_MESSAGE_MAX_BYTES];
    } received;
    bool progressed = false;
    for (int from; link->receive(link, &from, &received);) {
        peers->messages_received++;
        if (received.note.serial != peers->serial)
            continue;
        handle(peers, from, &received.note);
        progressed |= received.note.kind == MESSAGE_TASK || received.note.kind == MESSAGE_ANSWER;
    }
    if (!peers->pool->is_over) {
        answer_requests(peers, has_work);
        spread_news(peers);
    }
    if (link->rank != 0 && peers->pool->now_ns >= peers->next_counters_ns) {
        peers->next_counters_ns = peers->pool->now_ns + COUNTERS_PERIOD_NS;
        post_counters(peers, MESSAGE_COUNTERS);
    }
    return progressed;
}

/* An owner who waits for a helper helps that helper first. */
static int choose_rank_to_ask(peer_state *peers) {
    const transport *link = peers->link;
    for (int i = peers->pool->loan_count - 1; i >= 0 && !peers->was_refused; i--)
        if (peers->pool->loans[i].taker != link->rank)
            return peers->pool->loans[i].taker;
    return (link->rank + rng_between(&peers->random, 1, link->size - 1)) % link->size;
}

void peers_want_work(peer_state *peers, bool wanted) {
    if (wanted && peers->asked == NO_RANK && (peers->reserved = pool_find_free(peers->pool))) {
        peers->reserved->state = WORKER_RESERVED;
        peers->asked = choose_rank_to_ask(peers);
        peers->withdrawn = false;
        post_request(peers, peers->asked, peers->pool->rank);
    } else if (!wanted && peers->asked != NO_RANK && !peers->withdrawn) {
        peers->withdrawn = true;
        post_bare(peers, peers->asked, MESSAGE_WITHDRAW);
    }
}

void peers_answer(peer_state *peers, int lender, const task_answer *answer) {
    if (lender == peers->pool->rank) {
        split_settle(peers->pool, answer);
        return;
    }
    message note;
    note.answer = *answer;
    post(peers, lender, MESSAGE_ANSWER, &note, sizeof note.answer);
}

void peers_cancel(peer_state *peers, const loan *recalled) {
    if (recalled->taker == peers->pool->rank) {
        split_cancel_task(peers->pool, recalled->taker, recalled->id);
        return;
    }
    message note;
    note.loan_id = recalled->id;
    post(peers, recalled->taker, MESSAGE_CANCEL, &note, sizeof note.loan_id);
}

void peers_end_search(peer_state *peers) {
    end_search(peers);
    for (int other = 1; other < peers->pool->ranks; other++)
        post_bare(peers, other, MESSAGE_END);
}

void peers_say_farewell(peer_state *peers, const error_message *news) {
    if (news->text[0])
        post(peers, 0, MESSAGE_NEWS, &(message){.news = *news}, sizeof *news);
    post_counters(peers, MESSAGE_FAREWELL);
}
