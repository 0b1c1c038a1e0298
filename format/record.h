/*
 * Records: everything that a trace says. See docs/format.md.
 *
 * A record states a fact under a key, so reading one twice does no harm and their order does not
 * matter. Times are ticks since the process's trace began. Nothing here allocates.
 */
#ifndef PROFRT_RECORD_H
#define PROFRT_RECORD_H

#include "bytes.h"

enum record_type {
    RECORD_PROCESS = 1,
    RECORD_STATUS,
    RECORD_MODULE,
    RECORD_FUNCTION,
    RECORD_THREAD,
    RECORD_PATHS,
    RECORD_TALLIES,
    RECORD_EVENTS,
    RECORD_MEMORY,
    RECORD_MPI,
    RECORD_COMMUNICATOR,
    RECORD_TRAFFIC,
    RECORD_LAUNCH,
    RECORD_SNAPSHOT,
};

enum trace_mode {
    MODE_AUTO,
    MODE_TRACE,
    MODE_OFF,
    MODE_LIGHT,
};

enum process_role {
    ROLE_NONE,       /* no launcher started it */
    ROLE_RANK,       /* a rank of a parallel job */
    ROLE_RANK_CHILD, /* started by a traced process of that rank */
};

struct process_record {
    uint64_t pid, parent_pid;
    uint64_t start_unix_ns;
    uint64_t mode;     /* enum trace_mode */
    uint64_t max_size; /* bytes */
    uint64_t keep_last;
    uint64_t role;           /* enum process_role */
    uint64_t rank, job_size; /* the size is 0 where the launcher does not tell it */
    uint64_t omits_timeline; /* 1 for a rank that PROFRT_RANKS leaves out */
    struct bytes host, program, clock, version;
};

enum status_flag {
    STATUS_ENDED = 1 << 0,            /* the runtime saw the end of collection */
    STATUS_SAW_CALLS = 1 << 1,        /* a hook ran or a region began, recorded or not */
    STATUS_COLLECTED = 1 << 2,        /* some thread was not paused at some call */
    STATUS_FILTERED = 1 << 3,         /* a filter dropped a call */
    STATUS_PATHS_MERGED = 1 << 4,     /* the call tree reached its limit */
    STATUS_TIMELINE_STOPPED = 1 << 5, /* for lack of room or by `error` */
    STATUS_COARSENED = 1 << 6,        /* the size limit, not the cost, set the timeline's grain */
    STATUS_OVERWRITTEN = 1 << 7,      /* with keep_last, old events made way */
    STATUS_UNSAVED = 1 << 8,          /* some counts were never on disk */
    STATUS_COPIED = 1 << 9,           /* the live file is a copy, up to a second old */
    STATUS_SAMPLED = 1 << 10,         /* paths and their times come from stack samples */
    STATUS_SOURCE_HOOKS = 1 << 11,    /* hooks of -finstrument-functions have run */
    STATUS_INLINE_HOOKS = 1 << 12,    /* inline hooks have */
    STATUS_CALLED_HOOKS = 1 << 13,    /* other hooks after inlining have */
    /* These two are only ever in a live file, which then holds all that there is. */
    STATUS_STOPPED = 1 << 14,  /* collection has ended, and the process goes on */
    STATUS_REPLACED = 1 << 15, /* by exec */

    STATUS_NOTES_THINNED = 1 << 16, /* hot marks and counters are on the timeline only in part */
    STATUS_SNAPSHOTS = 1 << 17,     /* they are taken wherever the timeline lacks calls */
};

enum {
    PACE_ROUNDS = 1 << 16
};

/* Of several, the one with the most `ticks` holds, and an ended one before all. */
struct status_record {
    uint64_t ticks, ns; /* one moment on both clocks, which gives the length of a tick */
    uint64_t unpaused_ticks;
    uint64_t flags;        /* enum status_flag */
    uint64_t lost_events;  /* entries and exits that were timed but not stored */
    uint64_t lost_calls;   /* calls that were not counted */
    uint64_t lost_records; /* names and profiles that were not stored */
    uint64_t error;        /* errno of the first failure to store, or 0 */
    uint64_t orders;       /* of profrt-ctl, obeyed so far */
    /* For the price of hooks; 0 where not known. */
    uint64_t step_ticks,
        reading_ticks;         /* that PACE_ROUNDS of pace.c's steps and clock reads take */
    uint64_t waiting_permille; /* for a processor, of the time that the first thread ran */
};

/* Key: id. */
/* Tells a file with no build id from a rebuilt one. Compilers built from source seldom add an id.
 */
struct module_stamp {
    int64_t size, changed_s, changed_ns;
};

struct module_record {
    uint64_t id;
    struct bytes path, build_id;
    struct bytes stamp; /* a struct module_stamp, where there is no build id */
};

enum {
    FUNCTION_NONE = 0,   /* the root of a thread's tree */
    FUNCTION_MERGED = 1, /* stands for all calls below its caller that found no room in the tree */
    FUNCTION_FIRST = 16,
    FUNCTION_LIMIT = 1 << 24,
};

enum function_kind {
    KIND_FUNCTION,
    KIND_REGION,
    KIND_LABEL, /* the name of a mark or a counter */
};

/* For a function that stands for an OpenMP parallel region: what its address is. */
enum parallel_place {
    PARALLEL_NONE,
    PARALLEL_BODY, /* the start of the region's compiled body */
    PARALLEL_CALL, /* in the call that starts it */
};

/* The regions that stand for OpenMP's other constructs. */
#define NAME_OF_BARRIER "[omp barrier]"
#define NAME_OF_TASKWAIT "[omp taskwait]"
#define NAME_OF_TASK "[omp task]"

/* Key: id. */
struct function_record {
    uint64_t id;
    uint64_t kind;     /* enum function_kind */
    uint64_t module;   /* 0 for none */
    uint64_t address;  /* as in the module's file; with no module, as in the process */
    uint64_t language; /* enum language of symbols/name.h */
    uint64_t local;    /* 1 for a symbol that its source file keeps to itself */
    uint64_t parallel; /* enum parallel_place */
    struct bytes name; /* the linker's, or the user's text; empty when there is no symbol */
    struct bytes file; /* the source file of a local symbol, where the symbol table has it */
};

enum thread_flag {
    THREAD_ENDED = 1 << 0,
    THREAD_PAUSED = 1 << 1,
    THREAD_SHARED = 1 << 2, /* for lack of room, several threads used this record in turn */
};

/* Key: id. */
struct thread_record {
    uint64_t id, tid;
    uint64_t flags; /* enum thread_flag */
    uint64_t start_ticks, end_ticks;
    uint64_t last_path;             /* where a thread that has not ended stands; 0 when not known */
    uint64_t open_path, open_ticks; /* time since the last event, to add to that path's ticks */
    uint64_t quiet_ticks; /* for so long before its end it is known to have made no call */
    struct bytes name;
};

/* Key: thread and first_path. Read with paths.h. */
struct paths_record {
    uint64_t thread, first_path;
    struct bytes paths;
};

/* Key: id. Calls below FUNCTION_MERGED paths, of any thread. Read with paths.h. */
struct tallies_record {
    uint64_t id, first_function;
    struct bytes tallies;
};

/* Key: thread and sequence. Read with events.h. */
struct events_record {
    uint64_t thread;
    uint64_t sequence;   /* counts from 0 in each thread */
    uint64_t count;      /* of codes */
    uint64_t base_ticks; /* what the first delta is added to */
    uint64_t continues;  /* 1: `stack` is not given, and is as the sequence before left it */
    struct bytes stack;  /* functions open before the first event, outermost first, as varints */
    struct bytes codes, deltas, extras;
};

/* Of several, the one read last holds. Read with resident.h. */
struct memory_record {
    struct bytes samples;
};

/*
 * Of a process that has started MPI under libprofrt-mpi. Processes of one `clock_domain` read one
 * clock, on which a time is `clock_origin + ticks * clock_step`, modulo 2^64.
 */
struct mpi_record {
    uint64_t clock_origin, clock_step;
    uint64_t init_ticks; /* when MPI_Init returned; 0 if that was not seen */
    struct bytes clock_domain, library;
};

/* Key: id, which all members agree on. Read `members` with traffic.h. */
struct communicator_record {
    uint64_t id;
    uint64_t parent;            /* the id of the one that it was made from, or 0 */
    uint64_t rank;              /* of this process in it */
    uint64_t size, remote_size; /* only an intercommunicator has a remote group */
    struct bytes members;       /* a long list is stored by rank 0 alone */
};

/* Key: id. Read with traffic.h. */
struct traffic_record {
    uint64_t id;
    struct bytes rows;
};

/* The first record of a rank's first file. It is for the runtime; see meeting.h. */
struct launch_record {
    uint64_t key; /* stands for the process that the launcher started */
};

/* Key: thread, ticks and part. Read with snapshots.h. */
struct snapshot_record {
    uint64_t thread; /* or SNAPSHOT_SHARED */
    uint64_t ticks;
    uint64_t quiet_ticks; /* for so long before `ticks`, no call was made */
    uint64_t part;        /* a large snapshot has several records */
    struct bytes changes;
};

struct record {
    uint64_t type; /* enum record_type, or one that a later release added */
    union {
        struct process_record process;
        struct status_record status;
        struct module_record module;
        struct function_record function;
        struct thread_record thread;
        struct paths_record paths;
        struct tallies_record tallies;
        struct events_record events;
        struct memory_record memory;
        struct launch_record launch;
        struct mpi_record mpi;
        struct communicator_record communicator;
        struct traffic_record traffic;
        struct snapshot_record snapshot;
    };
};

enum {
    RECORD_MAX_STRINGS = 4,
    RECORD_MAX_HEAD = 16 * VARINT_MAX_SIZE,
};

/* An encoded record is its head and then its strings, which stay where they are. */
struct record_parts {
    uint8_t head[RECORD_MAX_HEAD];
    struct bytes parts[1 + RECORD_MAX_STRINGS];
    size_t count, size;
};

typedef void record_sink(void *context, const struct record *record);

void record_split(const struct record *record, struct record_parts *parts);

/* Writes parts->size bytes. */
void record_join(const struct record_parts *parts, uint8_t *out);

/*
 * Takes the next record, whose strings point into the reader's bytes. False at the end, and on
 * damage, which sets reader->failed. A record of unknown type comes back with no fields.
 */
bool record_next(struct reader *reader, struct record *record);

#endif
