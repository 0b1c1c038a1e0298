/* What the test programs share. Its functions are not instrumented, so no tree shows them. */
#ifndef PROFRT_TEST_PROGRAM_H
#define PROFRT_TEST_PROGRAM_H

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CALLED __attribute__((noinline))
#define UNTRACED __attribute__((no_instrument_function))

/* A function that does nothing, in a way that the compiler can neither drop nor merge. */
#define LEAF(name)                    \
    CALLED void name(void) {          \
        __asm__ volatile("# " #name); \
    }

#define REPEAT(times) for (long repeats_left = (times); repeats_left > 0; repeats_left--)

/* Ends the program with a status that no test expects. */
#define REQUIRE(condition) require(!!(condition), #condition, __LINE__)

UNTRACED static inline void require(int holds, const char *condition, int line) {
    if (holds)
        return;
    fprintf(stderr, "line %d: not true: %s (errno %d)\n", line, condition, errno);
    _exit(99);
}

UNTRACED static inline int is(const char *text, const char *word) {
    return text && strcmp(text, word) == 0;
}

UNTRACED static inline long number(const char *text) {
    return strtol(text, NULL, 10);
}

UNTRACED static inline void sleep_ms(long milliseconds) {
    struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    while (nanosleep(&left, &left))
        continue;
}

UNTRACED static inline pthread_t start_thread(void *(*routine)(void *), void *argument) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, routine, argument) == 0);
    return thread;
}

UNTRACED static inline void run_thread(void *(*routine)(void *), void *argument) {
    pthread_join(start_thread(routine, argument), NULL);
}

/* Waits for a child, and gives its status as a shell shows it. */
UNTRACED static inline int status_of(pid_t child) {
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* Prints a line, and waits until the test sends one or closes the pipe. */
UNTRACED static inline void wait_for_test(void) {
    char byte = 0;
    REQUIRE(write(STDOUT_FILENO, "ready\n", 6) == 6);
    REQUIRE(read(STDIN_FILENO, &byte, 1) >= 0);
}

#endif
