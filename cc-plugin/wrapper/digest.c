#include "digest.h"

#include "choice.h"
#include "variables.h"

#include <glib.h>

static void add_text(GChecksum *sum, const char *text) {
    g_checksum_update(sum, (const guchar *)(text ? text : ""), text ? (gssize)strlen(text) + 1 : 1);
}

static void add_file(GChecksum *sum, const char *path) {
    g_autofree char *bytes = NULL;
    size_t size;
    if (path && g_file_get_contents(path, &bytes, &size, NULL))
        g_checksum_update(sum, (const guchar *)bytes, (gssize)size);
}

char *digest_of_choice(const char *plugin) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    add_text(sum, g_getenv(MIN_SIZE_VARIABLE));
    add_text(sum, g_getenv(KEEP_VARIABLE));
    g_autofree char *folder = choice_needs_files() ? g_get_current_dir() : NULL;
    add_text(sum, folder);
    add_file(sum, plugin);
    add_file(sum, g_getenv(FILTER_FILE_VARIABLE));
    return g_strdup(g_checksum_get_string(sum));
}
