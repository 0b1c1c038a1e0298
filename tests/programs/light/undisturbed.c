/* What sampling must not change. Each argument names a scene, which checks itself. */
#define _GNU_SOURCE 1
#include "work.h"

#include <alloca.h>
#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <poll.h>
#include <semaphore.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/time.h>

WORKER(work)

static sigset_t all_signals(void) {
    sigset_t signals;
    sigfillset(&signals);
    return signals;
}

/* Most of the time goes on the way into and out of sleeps, which is where a signal does harm. */
CALLED void waits(void) {
    const struct timespec moment = {0, 1000};
    int events = epoll_create1(0);
    int sockets[2];
    sem_t semaphore;
    sigset_t signals = all_signals();
    struct epoll_event event;
    char byte = 0;
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) == 0 && sem_init(&semaphore, 0, 0) == 0);
    /* With a time limit, a read is not restarted after a handler. */
    setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 1},
               sizeof(struct timeval));
    for (long turn = 0, end_ms = clock_ms(CLOCK_MONOTONIC) + 1500;
         clock_ms(CLOCK_MONOTONIC) < end_ms; turn++) {
        struct timespec limit;
        clock_gettime(CLOCK_REALTIME, &limit);
        limit.tv_nsec += limit.tv_nsec < 999000000 ? 20000 : 0;
        REQUIRE(sem_timedwait(&semaphore, &limit) == -1 && errno == ETIMEDOUT);
        REQUIRE(nanosleep(&moment, NULL) == 0);
        REQUIRE(ppoll(NULL, 0, &moment, NULL) == 0);
        REQUIRE(select(0, NULL, NULL, NULL, &(struct timeval){0, 1}) == 0);
        REQUIRE(sigtimedwait(&signals, NULL, &moment) == -1 && errno == EAGAIN);
        REPEAT(500)
            REQUIRE(poll(NULL, 0, 0) == 0);
        REQUIRE(epoll_wait(events, &event, 1, turn % 8 == 0) == 0);
        REQUIRE(turn % 64 || (read(sockets[0], &byte, 1) == -1 && errno == EAGAIN));
    }
}

static volatile sig_atomic_t received[NSIG];

static void note(int number) {
    received[number]++;
}

CALLED void own_timers(void) {
    timer_t timer;
    const struct itimerval often = {{0, 2000}, {0, 2000}};
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        signal(number, note);
    signal(SIGPROF, note);
    signal(SIGALRM, note);
    signal(SIGVTALRM, note);
    for (int kind = ITIMER_REAL; kind <= ITIMER_PROF; kind++)
        REQUIRE(setitimer(kind, &often, NULL) == 0);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN};
    REQUIRE(timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0);
    REQUIRE(timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 5000000}}, NULL) == 0);
    work(200);
    REQUIRE(received[SIGPROF] && received[SIGALRM] && received[SIGVTALRM]);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        REQUIRE(received[number] == (number == SIGRTMIN));
}

CALLED void nothing_pends(void) {
    sigset_t signals = {0};
    const sigset_t none = {0};
    sigpending(&signals);
    REQUIRE(memcmp(&signals, &none, sizeof(long)) == 0);
    REQUIRE(ppoll(NULL, 0, &(struct timespec){0, 1000000}, &none) == 0);
}

CALLED void blocks_all(void) {
    sigset_t signals = all_signals();
    struct signalfd_siginfo info;
    int number = 0;
    sigprocmask(SIG_BLOCK, &signals, NULL);
    int descriptor = signalfd(-1, &signals, SFD_NONBLOCK);
    work(100);
    nothing_pends();
    REQUIRE(read(descriptor, &info, sizeof info) == -1 && errno == EAGAIN);
    kill(getpid(), SIGUSR2);
    REQUIRE(sigwait(&signals, &number) == 0 && number == SIGUSR2);
}

CALLED void resets_all(void) {
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    work(100);
    NO_TAIL_CALL();
}

CALLED void execs(void) {
    sigset_t signals = all_signals();
    sigprocmask(SIG_BLOCK, &signals, NULL);
    REPEAT(10) {
        pid_t child = fork();
        if (child == 0) {
            work(10);
            execle("/proc/self/exe", "undisturbed", "nothing_pends", NULL,
                   (char *[]){"PROFRT_MODE=off",
                              getenv("LD_LIBRARY_PATH") - strlen("LD_LIBRARY_PATH="), NULL});
        }
        REQUIRE(status_of(child) == 0);
    }
    work(50);
    NO_TAIL_CALL();
}

/* Too little is left for the kernel's signal frame. */
CALLED void *near_the_end(void *unused) {
    pthread_attr_t attributes;
    void *bottom = NULL;
    size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &bottom, &size);
    work(100);
    char *filler = alloca((size_t)((char *)&size - (char *)bottom) - 600);
    __asm__ volatile("" : : "r"(filler));
    FOR_MS(100)
    spin(100000);
    return unused;
}

CALLED void small_stack(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) == 0);
    REQUIRE(pthread_create(&thread, &attributes, near_the_end, NULL) == 0);
    pthread_join(thread, NULL);
}

static char own_stack[1 << 16];

CALLED void on_own_stack(int number) {
    REQUIRE((size_t)((char *)&number - own_stack) < sizeof own_stack);
    work(100);
    NO_TAIL_CALL();
}

CALLED void alternate_stack(void) {
    stack_t stack = {.ss_sp = own_stack, .ss_size = sizeof own_stack};
    REQUIRE(sigaltstack(&stack, NULL) == 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_own_stack, .sa_flags = SA_ONSTACK},
              NULL);
    raise(SIGUSR1);
    REQUIRE(sigaltstack(NULL, &stack) == 0 && stack.ss_sp == own_stack);
}

static int count_descriptors(void) {
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    REQUIRE(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

CALLED void finds_nothing(void) {
    REQUIRE(!dlerror());
    work(100);
    REQUIRE(count_descriptors() == 6); /* three streams, the folder, and its two dots */
    REQUIRE(!dlsym(RTLD_DEFAULT, "_Unwind_Backtrace") && !dlsym(RTLD_DEFAULT, "_Ux86_64_step"));
    REQUIRE(__libc_single_threaded);
}

CALLED void *works(void *unused) {
    work(100);
    return unused;
}

/* glibc tells its other threads with the signal that the samples use. */
CALLED void sets_user(void) {
    pthread_t thread = start_thread(works, NULL);
    REPEAT(100) {
        REQUIRE(setuid(getuid()) == 0);
        sleep_ms(1);
    }
    pthread_join(thread, NULL);
}

CALLED void *ends_last(void *unused) {
    work(100);
    printf("flushed by exit\n");
    return unused;
}

CALLED void exits_main(void) {
    start_thread(ends_last, NULL);
    pthread_exit(NULL);
}

/* Its frames hold addresses that lead nowhere, to data, or back to themselves. */
CALLED void with_bad_frame(size_t kind) {
    volatile uintptr_t *frame = __builtin_frame_address(0);
    const uintptr_t good[] = {frame[0], frame[1]};
    const uintptr_t bad[] = {0,      1, UINTPTR_MAX - 7, (uintptr_t)frame, (uintptr_t)own_stack,
                             good[1]};
    frame[0] = bad[kind % 6];
    frame[1] = bad[kind / 6];
    work(8);
    sleep_ms(4);
    frame[0] = good[0];
    frame[1] = good[1];
}

CALLED void bad_stacks(void) {
    for (size_t kind = 0; kind < 36; kind++) {
        char *room = alloca(kind + 1);
        __asm__ volatile("" : : "r"(room));
        with_bad_frame(kind);
    }
}

SCENES(SCENE(bad_stacks), SCENE(waits), SCENE(own_timers), SCENE(nothing_pends), SCENE(blocks_all),
       SCENE(resets_all), SCENE(execs), SCENE(small_stack), SCENE(alternate_stack),
       SCENE(finds_nothing), SCENE(sets_user), SCENE(exits_main))
