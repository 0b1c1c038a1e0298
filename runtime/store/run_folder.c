#include "run_folder.h"

#include "map.h"
#include "settings.h"
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* RUN_VARIABLE is a hash of PROFRT_OUTPUT, a hash of all settings, and the path. */
enum {
    HASH_SIZE = 9,
    PATH_OFFSET = 2 * HASH_SIZE,
};

static char token[PATH_OFFSET + PATH_MAX];
static char *const path = token + PATH_OFFSET;

bool run_folder_join(void) {
    uint64_t output = hash_text(0, settings.output, strlen(settings.output));
    (void)snprintf(token, sizeof token, "%08" PRIx32 ":%08" PRIx32 ":", (uint32_t)output,
                   (uint32_t)settings.fingerprint);
    size_t size = settings.run ? strlen(settings.run) : 0;
    if (size <= PATH_OFFSET || size >= sizeof token || memcmp(settings.run, token, HASH_SIZE) != 0)
        return false;
    memcpy(path, settings.run + PATH_OFFSET, size - PATH_OFFSET + 1);
    return true;
}

bool run_folder_has_same_settings(void) {
    return settings.run && strncmp(settings.run, token, PATH_OFFSET) == 0;
}

static long create_with_parents(char *folder) {
    long result = SYSTEM(mkdirat, AT_FDCWD, folder, 0777);
    if (result == -ENOENT) {
        for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
            *slash = '\0';
            result = SYSTEM(mkdirat, AT_FDCWD, folder, 0777);
            *slash = '/';
            if (result < 0 && result != -EEXIST)
                return result;
        }
        result = SYSTEM(mkdirat, AT_FDCWD, folder, 0777);
    }
    return result == -EEXIST ? 0 : result;
}

static unsigned days_in(unsigned year, unsigned month) {
    static const unsigned days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month - 1] + (month == 2 && year % 4 == 0 && (year % 100 || year % 400 == 0));
}

/* gmtime() would read the time zone, with malloc and a descriptor. */
static int print_name(char *out, size_t size, uint64_t unix_us, const char *program) {
    unsigned second = (unsigned)(unix_us / 1000000 % 86400);
    unsigned day = (unsigned)(unix_us / 1000000 / 86400);
    unsigned year = 1970;
    unsigned month = 1;
    while (day >= days_in(year, month)) {
        day -= days_in(year, month);
        year += month == 12;
        month = month % 12 + 1;
    }
    return snprintf(out, size, "/%u%02u%02u-%02u%02u%02u.%06u-%.64s", year, month, day + 1,
                    second / 3600, second / 60 % 60, second % 60, (unsigned)(unix_us % 1000000),
                    program);
}

long run_folder_create(const char *program) {
    size_t size = 0;
    if (settings.output[0] != '/') {
        long result = SYSTEM(getcwd, path, PATH_MAX);
        if (result < 0)
            return result;
        size = (size_t)result;
        path[size - 1] = '/';
    }
    size += (size_t)snprintf(path + size, PATH_MAX - size, "%s", settings.output);
    long result = size < PATH_MAX ? create_with_parents(path) : -ENAMETOOLONG;
    if (result < 0)
        return result;
    size -= path[size - 1] == '/';
    uint64_t unix_us = system_time_ns(CLOCK_REALTIME) / 1000;
    do {
        if (size + (size_t)print_name(path + size, PATH_MAX - size, unix_us++, program) >= PATH_MAX)
            return -ENAMETOOLONG;
        result = SYSTEM(mkdirat, AT_FDCWD, path, 0777);
    } while (result == -EEXIST);
    return result;
}

const char *run_folder_path(void) {
    return path;
}

void run_folder_publish(void) {
    setenv(RUN_VARIABLE, token, 1);
}
