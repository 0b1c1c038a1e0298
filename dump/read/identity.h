/* Which symbols are one function, and how to tell apart functions of one name. */
#ifndef PROFRT_IDENTITY_H
#define PROFRT_IDENTITY_H

#include "catalog.h"

/* Fills the catalog's functions from its named symbols. */
void identity_assign_functions(struct catalog *catalog);

#endif
