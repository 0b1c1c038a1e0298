// Two threads count words. Each skips the making of its text; the filter hides the library's calls.
//
//   c++ -O2 -finstrument-functions words.cpp -lprofrt -pthread -o words
//   ./words && profrt-dump tree
#include <profrt.h>

#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>

// A region that ends with its scope, even by an exception.
struct Region {
    explicit Region(const char *name) {
        prof_region_begin(name);
    }
    ~Region() {
        prof_region_end();
    }
    Region(const Region &) = delete;
    Region &operator=(const Region &) = delete;
};

namespace words {

using Counts = std::map<std::string, int>;

std::vector<std::string> make_text(unsigned state) {
    std::vector<std::string> text(20000);
    for (std::string &word : text) {
        state = state * 1664525 + 1013904223;
        word = "word" + std::to_string(state >> 22);
    }
    return text;
}

void count(const std::vector<std::string> &text, Counts &counts) {
    for (const std::string &word : text)
        counts[word]++;
}

void merge(const Counts &from, Counts &into) {
    for (const auto &entry : from)
        into[entry.first] += entry.second;
}

void work(const char *name, unsigned seed, Counts *counts) {
    prof_thread_name(name);
    prof_thread_pause();
    std::vector<std::string> text = make_text(seed);
    prof_thread_resume();

    Region region("counting");
    count(text, *counts);
}

} // namespace words

int main() {
    if (prof_filter("exclude std::*, __gnu_cxx::*, Region::*") != 0)
        return 1;

    words::Counts first;
    words::Counts second;
    std::thread helper(words::work, "helper", 1, &first);
    words::work("main", 2, &second);
    helper.join();
    prof_mark("joined");

    words::merge(first, second);
    prof_counter("distinct words", static_cast<double>(second.size()));
    std::printf("%zu distinct words\n", second.size());
    return 0;
}
