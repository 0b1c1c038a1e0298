#ifndef PROFRT_DIGEST_H
#define PROFRT_DIGEST_H

/*
 * A digest of what decides a plug-in's work but is not on the command line, so that a compiler
 * cache can be told of it. The caller frees it.
 */
char *digest_of_choice(const char *plugin);

#endif
