#include "base/json_limits.hpp"

namespace ww {

bool is_modest_json(std::string_view text) {
    int64_t depth = 0;
    uint64_t values = 0;
    bool in_string = false;
    for (size_t i = 0; i < text.size(); ++i) {
        const char letter = text[i];
        if (letter == '"') in_string = !in_string;
        if (in_string) {
            i += letter == '\\' ? 1 : 0;
            continue;
        }
        const bool opens = letter == '[' || letter == '{';
        depth += opens ? 1 : (letter == ']' || letter == '}' ? -1 : 0);
        values += opens || letter == ',' ? 1 : 0;
        if (depth > kMostJsonDepth || values > kMostJsonValues) return false;
    }
    return true;
}

}  // namespace ww
