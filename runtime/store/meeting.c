#include "meeting.h"

#include "job.h"
#include "keeper.h"
#include "system.h"
#include "workbench.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define KEY_START "-job"

enum {
    HALF_KEY_DIGITS = 6,
    HALF_KEY_BITS = 4 * HALF_KEY_DIGITS,
    NAME_SIZE = MEETING_KEY_SIZE,
    CLAIM_SIZE = 256,
    NO_SEAT = -EEXIST,
    LONGEST_REST_MS = 128,
    /* A lock that lasts so long has lost its holder, and one of another name takes its place. */
    LOCK_PATIENCE_MS = 10000,
    MOST_LOCKS = 3,
    CLAIM_PATIENCE_MS = 500,
};

struct meeting {
    char *path;
    size_t output_size;
    long output; /* the keeper's descriptor */
    char key[NAME_SIZE];
    uid_t owner;
    uint64_t generations; /* that are known to exist */
    char newest[NAME_MAX + 1];
};

static struct seat seat;

static long stat_entry(const struct meeting *meeting, const char *name, struct stat *status) {
    return KEEPER_SYSTEM(newfstatat, meeting->output, name, status, AT_SYMLINK_NOFOLLOW);
}

/* Keys can be guessed, so another user's folder is no run of this job, whatever its name. */
static bool is_own_folder(const struct meeting *meeting, const char *name) {
    struct stat status = {};
    return stat_entry(meeting, name, &status) == 0 && S_ISDIR(status.st_mode) &&
           status.st_uid == meeting->owner;
}

static void consider_generation(struct meeting *meeting, const char *name) {
    const char *ending = strstr(name, meeting->key);
    if (!ending || name[0] == '.')
        return;
    char *rest_of_name = (char *)ending + strlen(meeting->key);
    uint64_t generation = *rest_of_name == '.' ? strtoull(rest_of_name + 1, &rest_of_name, 10) : 1;
    if (*rest_of_name || generation <= meeting->generations || !is_own_folder(meeting, name))
        return;
    meeting->generations = generation;
    (void)snprintf(meeting->newest, sizeof meeting->newest, "%s", name);
}

static void consider_spawner(struct meeting *meeting, const char *name) {
    if (name[0] != '.' && strstr(name, meeting->key) && strcmp(name, meeting->newest) > 0 &&
        is_own_folder(meeting, name))
        (void)snprintf(meeting->newest, sizeof meeting->newest, "%s", name);
}

/* The folder is opened anew, which makes NFS ask its server. */
static long look_for_newest(struct meeting *meeting,
                            void (*consider)(struct meeting *meeting, const char *name)) {
    uint8_t *buffer = workbench_current()->scratch;
    long list = KEEPER_SYSTEM(openat, meeting->output, ".", O_RDONLY | O_DIRECTORY);
    long size = list;
    while (list >= 0 && (size = KEEPER_SYSTEM(getdents64, list, buffer, 64 << 10)) > 0)
        for (long offset = 0; offset < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(buffer + offset);
            consider(meeting, entry->d_name);
            offset += entry->d_reclen;
        }
    KEEPER_SYSTEM(close, list);
    return size;
}

/* A seat begins with this chunk, by which the later processes of the rank know it for theirs. */
static size_t encode_claim(uint8_t *claim) {
    struct record_parts parts;
    record_split(&(struct record){.type = RECORD_LAUNCH, .launch = {job.keys.rank}}, &parts);
    return chunk_encode(workbench_current()->compressor, &(struct chunk_header){}, parts.parts,
                        parts.count, claim, CLAIM_SIZE);
}

static bool has_claim(long run, const char *name, struct bytes claim) {
    char start[CLAIM_SIZE];
    long file = KEEPER_SYSTEM(openat, run, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    long size = KEEPER_SYSTEM(pread64, file, start, sizeof start, 0);
    /* The two ends of a pipe start together. */
    for (int waited_ms = 0; size == 0 && waited_ms < CLAIM_PATIENCE_MS; waited_ms++) {
        system_sleep(NS_PER_MS);
        size = KEEPER_SYSTEM(pread64, file, start, sizeof start, 0);
    }
    KEEPER_SYSTEM(close, file);
    return size >= (long)claim.size && memcmp(start, claim.data, claim.size) == 0;
}

static long claim_seat(long run) {
    char name[NAME_SIZE];
    (void)snprintf(name, sizeof name, SEAT_FORMAT TRACE_SUFFIX, job.rank);
    uint8_t claim[CLAIM_SIZE];
    size_t size = encode_claim(claim);
    long descriptor = KEEPER_SYSTEM(openat, run, name, O_RDWR | O_CREAT | O_EXCL, 0666);
    if (descriptor == -EEXIST)
        return has_claim(run, name, (struct bytes){claim, size}) ? 0 : NO_SEAT;
    if (descriptor < 0)
        return descriptor;
    long result = KEEPER_SYSTEM(write, descriptor, claim, size);
    if (result != (long)size) {
        KEEPER_SYSTEM(unlinkat, run, name, 0);
        return result < 0 ? result : -ENOSPC;
    }
    seat = (struct seat){true, descriptor, size};
    return 0;
}

static long sit_down(const char *path) {
    long run = KEEPER_SYSTEM(openat, AT_FDCWD, path, O_PATH | O_DIRECTORY | O_NOFOLLOW);
    long result = run < 0 ? run : claim_seat(run);
    KEEPER_SYSTEM(close, run);
    return result;
}

static bool enter_newest(struct meeting *meeting) {
    size_t room = PATH_MAX - meeting->output_size;
    if (strlen(meeting->newest) + 1 >= room)
        return false;
    (void)snprintf(meeting->path + meeting->output_size, room, "/%s", meeting->newest);
    return true;
}

static long join_newest(struct meeting *meeting) {
    uint64_t known = meeting->generations;
    long result = look_for_newest(meeting, consider_generation);
    if (result < 0 || meeting->generations == known)
        return result < 0 ? result : NO_SEAT;
    return enter_newest(meeting) ? sit_down(meeting->path) : -ENAMETOOLONG;
}

static long join_or_begin(struct meeting *meeting, long (*create)(const char *ending)) {
    long result = join_newest(meeting);
    if (result != NO_SEAT)
        return result;
    char ending[2 * NAME_SIZE];
    (void)snprintf(ending, sizeof ending, meeting->generations ? "%s.%" PRIu64 : "%s", meeting->key,
                   meeting->generations + 1);
    meeting->path[meeting->output_size] = '\0';
    result = create(ending);
    if (result == 0)
        result = sit_down(meeting->path);
    return result == 0 ? 1 : result;
}

static const char *name_lock(const struct meeting *meeting, uint64_t number) {
    static char name[2 * NAME_SIZE];
    (void)snprintf(name, sizeof name, ".lock%s-%" PRIu64, meeting->key, number);
    return name;
}

static long try_with_lock(struct meeting *meeting, uint64_t number,
                          long (*create)(const char *ending)) {
    const char *lock = name_lock(meeting, number);
    long result = KEEPER_SYSTEM(mkdirat, meeting->output, lock, 0700);
    if (result < 0)
        return result;
    /* Some file systems give all that a user creates to another. */
    struct stat status = {};
    if (stat_entry(meeting, lock, &status) == 0)
        meeting->owner = status.st_uid;
    result = join_or_begin(meeting, create);
    for (uint64_t old = 0; old <= number; old++)
        KEEPER_SYSTEM(unlinkat, meeting->output, name_lock(meeting, old), AT_REMOVEDIR);
    return result;
}

void meeting_name_key(char key[MEETING_KEY_SIZE]) {
    uint64_t first = job.keys.family ? job.keys.family : job.keys.job << HALF_KEY_BITS;
    (void)snprintf(key, MEETING_KEY_SIZE, KEY_START "%06" PRIx64 "%06" PRIx64,
                   first >> (64 - HALF_KEY_BITS), job.keys.job >> (64 - HALF_KEY_BITS));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the result */
static struct meeting open_meeting(char *path) {
    struct meeting meeting = {.path = path,
                              .output_size = strlen(path),
                              .output = KEEPER_SYSTEM(openat, AT_FDCWD, path, O_PATH | O_DIRECTORY),
                              .owner = (uid_t)SYSTEM(geteuid)};
    meeting_name_key(meeting.key);
    return meeting;
}

bool meeting_find_spawner(char *path) {
    struct meeting meeting = open_meeting(path);
    meeting.key[strlen(KEY_START) + HALF_KEY_DIGITS] = '\0';
    look_for_newest(&meeting, consider_spawner);
    KEEPER_SYSTEM(close, meeting.output);
    return *meeting.newest && enter_newest(&meeting);
}

long meeting_attend(char *path, long (*create)(const char *ending)) {
    struct meeting meeting = open_meeting(path);
    if (meeting.output < 0)
        return meeting.output;
    long result = NO_SEAT;
    for (uint64_t waited_ms = 0; (result = join_newest(&meeting)) == NO_SEAT;) {
        uint64_t lock = waited_ms / LOCK_PATIENCE_MS;
        result = lock < MOST_LOCKS ? try_with_lock(&meeting, lock, create)
                                   : join_or_begin(&meeting, create);
        if (result != NO_SEAT || lock >= MOST_LOCKS)
            break;
        uint64_t rest_ms = least(waited_ms + 1, LONGEST_REST_MS);
        system_sleep(rest_ms * NS_PER_MS);
        waited_ms += rest_ms;
    }
    KEEPER_SYSTEM(close, meeting.output);
    return result;
}

struct seat meeting_take_seat() {
    struct seat taken = seat;
    seat.is_held = false;
    return taken;
}
