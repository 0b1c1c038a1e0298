// C++: std::regex, maps and sorting, with deep recursion and many distinct call paths.
// Usage: log_search ROUNDS
#include <algorithm>
#include <cstdio>
#include <map>
#include <regex>
#include <string>
#include <vector>

static std::string log_line(long index) {
    return "node" + std::to_string(index * 7919 % 97) + " step=" + std::to_string(index) +
           (index % 3 ? " status=ok" : " status=retry");
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    const std::regex pattern(R"((node\d+) step=(\d+) status=(ok|retry))");
    long total = 0;
    for (long round = std::stol(argv[1]); round > 0; round--) {
        std::map<std::string, std::vector<long>> steps;
        for (long i = 0; i < 200; i++) {
            const std::string line = log_line(i * round % 1009);
            std::smatch match;
            if (std::regex_search(line, match, pattern))
                steps[match[1]].push_back(std::stol(match[2]));
        }
        for (auto &node : steps) {
            std::sort(node.second.begin(), node.second.end());
            total += node.second.back();
        }
    }
    printf("%ld\n", total);
}
