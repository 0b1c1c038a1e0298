/*
 * profrt: control of the function tracer from C and C++. Link with -lprofrt.
 *
 * Every call is safe from any thread, keeps errno, and does nothing when collection is off. Strings
 * are copied, so they need not outlive the call; a null name counts as an empty one.
 */
#ifndef PROFRT_H
#define PROFRT_H

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Stop and restart collection on all threads. They set a state and do not nest. Paused time is in
 * no function's total. A call that began while paused is not counted, but it is in the paths of its
 * callees and has its time from the resume on.
 */
void prof_pause(void);
void prof_resume(void);

/* The same for the calling thread, which records only while neither kind of pause holds. */
void prof_thread_pause(void);
void prof_thread_resume(void);

/* End collection for good, and complete the trace. The program goes on. */
void prof_detach(void);

/*
 * Replace the filter, that of the environment included, for all threads. `rules` is in the language
 * of filter files, such as "exclude tiny_*; prune io::*"; empty or null rules keep everything.
 * Returns 0, or EINVAL for bad rules, which are named on stderr and leave the old filter in place,
 * or ENOMEM.
 */
int prof_filter(const char *rules);

/*
 * A named span in the calling thread's call tree; it needs no instrumentation flag. Regions nest,
 * and may begin in one function and end in another. An end with no open region does nothing.
 */
void prof_region_begin(const char *name);
void prof_region_end(void);

/* A named moment on the calling thread's timeline. */
void prof_mark(const char *name);

/* The value of a named quantity from now on, on the process's timeline. */
void prof_counter(const char *name, double value);

/* Name the calling thread in reports. The last name holds, cut to 128 bytes. */
void prof_thread_name(const char *name);

/* Return once all that was recorded so far is on disk, where a power cut cannot take it. */
void prof_flush(void);

#ifdef __cplusplus
}
#endif

#endif
