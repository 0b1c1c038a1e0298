/*
 * A thread's state, which lives in the live file. Unless a declaration in this folder says
 * otherwise, only the owning thread may call it, and only while it is marked busy.
 */
#ifndef PROFRT_THREAD_H
#define PROFRT_THREAD_H

#include "blocks.h"
#include "clock.h"
#include "functions.h"
#include "hooks.h"
#include "memory.h"
#include "slot.h"
#include "system.h"

/* A key with this bit fails the hooks' comparison, which sends the call to the runtime. */
constexpr uint64_t KEY_ARMED = UINT64_C(1) << 56;
/* The rest of such a key is the region's struct function. */
constexpr uint64_t KEY_REGION = UINT64_C(1) << 55;
/* With KEY_REGION: the span of a call into a library, which the user's calls cannot end. */
constexpr uint64_t KEY_CALL = UINT64_C(1) << 54;
/* With KEY_CALL: a frame of the thread that started this one's parallel region. */
constexpr uint64_t KEY_BORROWED = UINT64_C(1) << 53;
/* With KEY_BORROWED: the rest is a function's key, and no struct function. */
constexpr uint64_t KEY_CODE = UINT64_C(1) << 52;
/* With KEY_REGION: only its name ends it. */
constexpr uint64_t KEY_APART = UINT64_C(1) << 51;
constexpr uint64_t KEY_ADDRESS = KEY_APART - 1;
/* A physical site with this bit fails every comparison of the hooks, timed or not. */
constexpr uint64_t SITE_IRREGULAR = UINT64_C(1) << 55;

enum {
    NODE_FOLDED = NODE_FIRST_RUNTIME_BIT,
    /* The others are for shadows. */
    NODE_IN_FOCUS = NODE_FOLDED << 1,
    NODE_DROPS = NODE_FOLDED << 2,  /* all below it is dropped too */
    NODE_SPARE = NODE_FOLDED << 3,  /* it serves whatever call comes at its depth */
    NODE_MERGED = NODE_FOLDED << 4, /* its call is counted in a tally */
};

/* Of the routine that PROFRT_WINDOW names. Such a node stays armed. */
constexpr uint32_t NODE_TRIGGER = UINT32_C(1) << 31;

/*
 * A frame apart from its node. With -finstrument-functions, the key is the function, the site is
 * site_of() the call, and the stack mark is the hook's. A physical frame, of code that is
 * instrumented after inlining, has its hook's return address for a key and no stack mark; its site
 * is the stack pointer before the call of that hook.
 */
struct frame {
    uintptr_t key;
    uint64_t site;
    uint32_t stack_mark;
};

/* Blocks of nodes, oldest first. */
struct node_blocks {
    struct live_block *first, *current;
};

struct tree {
    struct node *root;
    struct node *last_resort; /* the merged path for callers that could not get their own */
    struct node *spares;
    struct map paths, shadows, tallies;
    struct node_blocks path_blocks, shadow_blocks;
    uint32_t owner, size;
    bool is_full, shadows_are_full, tallies_are_full;
};

struct tables {
    struct node **entries[2]; /* by `recording` */
    uint32_t size, additions;
    uint32_t group_count; /* of live.tally_groups, only so many were ever set */
};

struct timeline {
    uint32_t quick_limit; /* below this many events, calls.c may write on its own */
    struct event_columns columns;
    uint32_t capacity, extras_capacity;
    uint64_t lag; /* from the last event to last_ticks */
    struct buffer stack, promoted;
    uint32_t stack_size;
};

struct folding {
    bool has_begun;
    uint8_t depth;
    int64_t unreported_events; /* less those in the buffer */
    uint64_t due;              /* when the timed calls so far will have been paid for */
    struct timed_entry *entries;
};

/* A tail call whose target has not shown itself yet. */
struct tail {
    struct node limbo;  /* the cursor meanwhile, so that the next hook goes to the runtime */
    struct node *outer; /* the parent of the chain */
    uintptr_t slot, return_address;
    uintptr_t jump; /* about where it is in the caller's code */
    uint64_t digest, left_at;
    bool is_timed;
};

/* The physical call whose hook is at work, and which no unwinder sees meanwhile. */
struct hidden_call {
    uintptr_t code, slot;
    bool is_to_come; /* so only its tail caller is open */
};

struct mpi_state {
    const struct node *frame; /* of the open MPI call, whose start is known even if it is folded */
    uint64_t start_ticks, last_ticks;
    uint32_t credit;
    struct map rows, callers;
};

/* For trigger.c. */
struct trigger_state {
    uint32_t open, level; /* frames of the routine: now, and with the outermost held call */
    uint64_t held;        /* the window's calls that end with that one at the latest */
    struct frame frame;   /* of that call */
    const struct action *entering;
    bool is_in_tail;
};

struct notes {
    struct map by_label;
    struct note *held;
    uint64_t due; /* when those written so far will have been paid for */
    uint64_t release_at, alerted_at;
};

struct teams {
    /* As a master. */
    struct team *outermost, *own;
    uint64_t searches_due;
    bool knows_path;
    uint8_t *interrupted; /* the enum omp_wait below each open task */
    uint32_t open_tasks;
    /* As a worker. */
    bool began_at_root;
    const struct team *joined;
    uint64_t serial;
    uintptr_t region;
    /* The keeper's copy of that region's ending, which the master will overwrite. */
    const struct team *kept_team;
    uint64_t kept_serial, kept_ending;
};

struct thread {
    struct live_thread live;
    uintptr_t busy;  /* the stack pointer, never 0, of the hook that is at work */
    uintptr_t alert; /* something has changed: see thread_alert() */
    struct counter_clock clock;
    struct timeline timeline;
    struct tables tables;
    struct tree tree;
    struct folding folding;
    struct trigger_state trigger;
    struct tail tail;
    struct tally uncounted;
    bool recording;
    bool has_name;         /* from prof_thread_name() */
    bool is_leaving;       /* its key destructor has run */
    bool is_adopted;       /* it is on the roster for its samples, and has run no hook */
    bool is_queued;        /* for reuse */
    bool has_stale_frames; /* hooks have been off */
    bool nests_stacks;     /* it has run on a stack inside one of its own frames */
    uint32_t rules_seen, code_seen, switches_seen;
    uint64_t displaced_regions; /* whose ends are still to come */
    uintptr_t stack_top;
    struct hidden_call hidden;
    uint64_t checks_due; /* for callbacks.c */
    struct buffer frames, rebuilt;
    struct map suspended;
    struct mpi_state mpi;
    struct notes notes;
    struct teams teams;
    struct deferred *deferred;
    struct watch *watch;
    struct thread *next, *next_vacant;
};

static inline struct thread *thread_of(struct live_thread *thread) {
    return (struct thread *)thread;
}

static inline uintptr_t key_of(const struct node *node) {
    return node->key & (KEY_ARMED - 1);
}

static inline bool is_region(const struct node *node) {
    return node->key & KEY_REGION;
}

/* For a user's region, which goes on when the function that began it returns. */
static inline bool key_is_lasting(uintptr_t key) {
    return (key & (KEY_REGION | KEY_CALL)) == KEY_REGION;
}

/* For one that an end with no name may be meant for. */
static inline bool key_is_plain_region(uintptr_t key) {
    return key_is_lasting(key) && !(key & KEY_APART);
}

/* Null without memory. */
static inline struct function *function_of_key(uintptr_t key) {
    return (key & (KEY_REGION | KEY_CODE)) == KEY_REGION
               ? function_renewed((struct function *)(key & KEY_ADDRESS))
               : function_at(key & KEY_ADDRESS);
}

static inline struct frame frame_of(const struct node *node) {
    uint64_t site = node->stack_mark ? node->site : node->site & (SITE_IRREGULAR - 1);
    return (struct frame){key_of(node), site, node->stack_mark};
}

static inline bool frame_is_physical(const struct frame *frame) {
    return !frame->stack_mark;
}

static inline bool is_physical(const struct node *node) {
    return !node->stack_mark && node->parent;
}

/* Where on the stack the frame's entry hook ran. */
static inline uint32_t frame_mark(const struct frame *frame) {
    return frame->stack_mark ? frame->stack_mark : stack_mark_of(frame->site) - 1;
}

static inline uint32_t mark_of(const struct node *node) {
    return node->stack_mark ? node->stack_mark : stack_mark_of(node->site) - 1;
}

/* The frame itself, or the one that its region is in. */
static inline struct node *function_frame(struct node *frame) {
    while (is_region(frame))
        frame = frame->parent;
    return frame;
}

/* Single bytes are written, so that another thread may do it. A physical exit compares the site. */
static inline void node_arm(struct node *node, bool armed) {
    ((volatile uint8_t *)&node->key)[NODE_ARMED] = armed;
    if (!node->stack_mark)
        ((volatile uint8_t *)&node->site)[NODE_ARMED] = armed;
}

/* The path that gets this frame's time. */
static inline struct node *path_of(struct node *node) {
    return node->bits & NODE_SHADOW ? node_at(node->caller) : node;
}

/* The function under which this frame is on the timeline, or FUNCTION_NONE. */
static inline uint32_t shown_function(const struct node *node) {
    bool hidden = (node->bits & (NODE_SHADOW | NODE_MERGED)) == NODE_SHADOW;
    return hidden ? FUNCTION_NONE : node->bits & NODE_FUNCTION;
}

/*
 * From any thread, at any time. Makes this thread's next hook, entry or exit, go to the runtime and
 * look at what has changed.
 */
static inline void thread_alert(struct thread *thread) {
    /* Either table_open() sees this store, or the load of the count sees its groups. */
    __atomic_store_n(&thread->alert, 1, __ATOMIC_SEQ_CST);
    __atomic_store_n(&thread->live.table_mask, 0, __ATOMIC_RELEASE);
    for (uint32_t group = __atomic_load_n(&thread->tables.group_count, __ATOMIC_SEQ_CST); group--;)
        SHARED(thread->live.tally_groups[group]) = nullptr;
    __atomic_thread_fence(__ATOMIC_RELEASE);
    struct node *armed = nullptr;
    for (int tries = 0; tries < 4 && armed != SHARED(thread->live.cursor); tries++) {
        armed = SHARED(thread->live.cursor);
        node_arm(armed, true);
    }
}

#endif
