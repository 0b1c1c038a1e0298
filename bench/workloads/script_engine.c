// C: the Duktape JavaScript engine (Debian: duktape-dev), some 1,000 small functions.
// Build together with /usr/share/duktape/duktape.c, -I/usr/share/duktape and -lm.
// Usage: script_engine ROUNDS
#include <duktape.h>
#include <stdio.h>
#include <stdlib.h>

static const char script[] =
    "var total = 0;"
    "for (var round = 0; round < rounds; round++) {"
    "  var rows = [];"
    "  for (var i = 0; i < 1000; i++)"
    "    rows.push({id: (i * 7919 + round) % 1009, name: 'row-' + i.toString(16)});"
    "  rows.sort(function (a, b) { return a.id - b.id; });"
    "  var text = JSON.stringify(rows).replace(/row-([a-f]+)/g, '$1');"
    "  total += JSON.parse(text).length + text.split(',').length;"
    "}"
    "total";

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    duk_context *engine = duk_create_heap_default();
    duk_push_int(engine, (int)strtol(argv[1], NULL, 10));
    duk_put_global_string(engine, "rounds");
    duk_eval_string(engine, script);
    puts(duk_to_string(engine, -1));
    duk_destroy_heap(engine);
}
