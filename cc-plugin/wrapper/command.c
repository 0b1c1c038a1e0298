#include "command.h"

#include "installation.h"
#include "sites.h"

static void add(GPtrArray *command, const char *flag, const char *value) {
    g_ptr_array_add(command, g_strconcat(flag, value, NULL));
}

static void add_all(GPtrArray *command, GPtrArray *words) {
    for (unsigned i = 0; i < words->len; i++)
        add(command, words->pdata[i], NULL);
}

static void add_include_folders(GPtrArray *command, const struct compiler *compiler) {
    g_autofree char *modules = installation_private_file(compiler->family, compiler->version, "");
    if (modules)
        add(command, "-I", modules);
    g_autofree char *headers = installation_folder(INCLUDE_FOLDER);
    add(command, "-I", headers);
}

static void add_runtime(GPtrArray *command, bool is_static) {
    g_autofree char *libraries = installation_folder(LIB_FOLDER);
    add(command, "-L", libraries);
    add(command, "-lprofrt", NULL);
    /* Nothing refers to the hooks while sleds are idle, so --gc-sections would drop them. */
    add(command, "-Wl,-u," ENTRY_HOOK ",-u," RETURN_HOOK, NULL);
    /* A static PIE that has a search path crashes as it starts. */
    if (!is_static)
        add(command, "-Wl,-rpath,", libraries);
}

GPtrArray *command_compose(const struct arguments *arguments, const struct compiler *compiler) {
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    add_all(command, arguments->driver);
    /* Hooks come first, so that the user's flags can override; folders last, for the same reason.
     */
    if (arguments->has_source || compiler->method->acts_in_link)
        method_add_flags(compiler, command);
    add_all(command, arguments->rest);
    if (arguments->has_source)
        add_include_folders(command, compiler);
    if (arguments->links)
        add_runtime(command, arguments->is_static);
    g_ptr_array_add(command, NULL);
    return command;
}
