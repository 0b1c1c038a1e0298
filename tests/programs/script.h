/*
 * The scripts that player.c acts out. A script is a row of items, each
 * WORD[=TEXT][*TIMES][(ITEMS)]. TEXT may be in single quotes.
 */
#ifndef PROFRT_TEST_SCRIPT_H
#define PROFRT_TEST_SCRIPT_H

#include "program.h"

struct item;
typedef void action(const struct item *item);

struct item {
    action *act;
    const char *text;
    long times, number;
    const struct item *body, *next;
};

struct word {
    const char *name;
    action *act;
};

UNTRACED static inline char *script_take(const char **rest, const char *ends) {
    size_t size = strcspn(*rest, ends);
    char *taken = strndup(*rest, size);
    *rest += size;
    return taken;
}

UNTRACED static inline int script_skip(const char **rest, char wanted) {
    int found = **rest == wanted;
    *rest += found;
    return found;
}

/* `words` ends with a null name. */
UNTRACED static inline struct item *script_parse(const char **rest, const struct word *words) {
    struct item first = {0};
    struct item *last = &first;
    for (*rest += strspn(*rest, " "); **rest && **rest != ')'; *rest += strspn(*rest, " ")) {
        struct item *item = calloc(1, sizeof *item);
        char *name = script_take(rest, "=*() ");
        for (const struct word *word = words; word->name; word++)
            if (is(word->name, name))
                item->act = word->act;
        REQUIRE(item->act);
        free(name);
        if (script_skip(rest, '=')) {
            item->text = script_take(rest, script_skip(rest, '\'') ? "'" : "*() ");
            script_skip(rest, '\'');
            item->number = number(item->text);
        }
        item->times = script_skip(rest, '*') ? strtol(*rest, (char **)rest, 10) : 1;
        if (script_skip(rest, '(')) {
            item->body = script_parse(rest, words);
            REQUIRE(script_skip(rest, ')'));
        }
        last->next = item;
        last = item;
    }
    return (struct item *)first.next;
}

UNTRACED static inline void script_play(const struct item *item) {
    for (; item; item = item->next)
        REPEAT(item->times)
            item->act(item);
}

#endif
