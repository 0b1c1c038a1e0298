/* The folder that all processes of a run share. For a workbench. */
#ifndef PROFRT_RUN_FOLDER_H
#define PROFRT_RUN_FOLDER_H

#include <stdbool.h>

/* Takes the parent's run, if it had the same PROFRT_OUTPUT. False when this process begins one. */
bool run_folder_join(void);

/* True when the parent had these very settings, and so has reported their mistakes. */
bool run_folder_has_same_settings(void);

/* Returns 0 or -errno. */
long run_folder_create(const char *program);

/* Absolute. */
const char *run_folder_path(void);

/* Lets child processes join. Calls malloc. */
void run_folder_publish(void);

#endif
