#include "base/numbers.hpp"
#include "fuzz/targets.hpp"

namespace ww::test {
namespace {

/// The start and the length of what lies between the `separators` on both sides of `at`.
std::pair<size_t, size_t> piece_at(const std::string& text, size_t at, const char* separators) {
    const size_t start = text.find_last_of(separators, at) + 1;
    return {start, std::min(text.find_first_of(separators, start), text.size()) - start};
}

}  // namespace

std::string mutated(std::string bytes, const std::vector<std::string>& seeds, uint64_t chance) {
    const auto below = [&](size_t limit) { return (chance = mix_bits(chance)) % std::max<size_t>(limit, 1); };
    const auto borrow = [&](size_t at, const char* separators) {
        const std::string& other = below(2) == 0 ? bytes : seeds[below(seeds.size())];
        const auto [from, count] = piece_at(other, below(other.size()), separators);
        const auto [start, length] = piece_at(bytes, at, separators);
        bytes.replace(start, length, other.substr(from, count));
    };
    constexpr std::array kNumbers{"0",
                                  "1",
                                  "-1",
                                  "33",
                                  "255",
                                  "1024",
                                  "65536",
                                  "2147483647",
                                  "4294967295",
                                  "4294967296",
                                  "9223372036854775807",
                                  "18446744073709551615",
                                  "1e300",
                                  "1e-300"};
    for (size_t changes = 1 + below(2); changes > 0 && !bytes.empty(); --changes) {
        const size_t at = below(bytes.size());
        const size_t digit = std::min(bytes.find_first_of("0123456789", at), bytes.size() - 1);
        switch (below(8)) {
            case 0: bytes[at] = static_cast<char>(below(256)); break;
            case 1: bytes.erase(at, 1 + below(16)); break;
            case 2: bytes[digit] = static_cast<char>('0' + below(10)); break;
            case 3: borrow(at, "\n"); break;
            case 4: borrow(at, " \t\n,;"); break;
            case 5: borrow(at, " \t\n,;.:[]{}()"); break;
            default:
                bytes.replace(digit, bytes.find_first_not_of("0123456789", digit) - digit,
                              kNumbers[below(kNumbers.size())]);
        }
    }
    return bytes;
}

}  // namespace ww::test
