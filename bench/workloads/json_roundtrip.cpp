// C++: nlohmann/json (Debian: nlohmann-json3-dev), where nearly every call is inlined.
// Usage: json_roundtrip ROUNDS
#include <cstdio>
#include <nlohmann/json.hpp>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    using nlohmann::json;
    size_t total = 0;
    for (int round = (int)strtol(argv[1], NULL, 10); round > 0; round--) {
        json rows = json::array();
        for (int i = 0; i < 2000; i++)
            rows.push_back({{"id", i},
                            {"name", "item" + std::to_string(i * round)},
                            {"values", {i * 0.37, i * 1.5, round}},
                            {"even", i % 2 == 0}});
        json parsed = json::parse(rows.dump());
        total += parsed.size() + json::to_cbor(parsed).size();
    }
    printf("%zu\n", total);
}
