#ifndef PROFRT_FAIL_H
#define PROFRT_FAIL_H

#include <err.h>

/* As a shell has them. */
enum {
    STATUS_REFUSED = 2,
    STATUS_NOT_FOUND = 127,
};

#define fail(...) errx(STATUS_REFUSED, __VA_ARGS__)

#endif
