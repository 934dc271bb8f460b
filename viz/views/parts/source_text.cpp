#include "views/parts/source_text.hpp"

#include "base/text.hpp"

namespace ww::viz {

std::string with_tabs_expanded(std::string_view line) {
    constexpr size_t kTab = 4;
    constexpr size_t kLongest = 1000;
    std::string text;
    for (const char letter : line.substr(0, kLongest))
        text.append(letter == '\t' ? kTab - text.size() % kTab : 1, letter == '\t' ? ' ' : letter);
    text.erase(text.find_last_not_of(' ') + 1);
    return printable(text);
}

}  // namespace ww::viz
