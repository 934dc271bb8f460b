#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/numbers.hpp"

namespace ww {
namespace {

struct Character {
    uint32_t code = 0;
    size_t bytes = 0;  ///< 0 if it is not valid UTF-8
};

Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return {lead, 1};
    const size_t length = lead >= 0xF0 ? 4 : (lead >= 0xE0 ? 3 : 2);
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return {};
    uint32_t code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if ((byte & 0xC0U) != 0x80) return {};
        code = code << 6 | (byte & 0x3FU);
    }
    constexpr std::array<uint32_t, 5> kSmallest{0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >= 0xD800 && code < 0xE000;
    return code < kSmallest[length] || code > 0x10FFFF || surrogate ? Character{} : Character{code, length};
}

/// Whether it commands a terminal, or changes where the text around it appears.
bool is_control(uint32_t code) {
    const bool c0_or_c1 = (code < ' ' && code != '\t' && code != '\n') || (code >= 0x7F && code <= 0x9F);
    const bool direction_mark = code == 0x061C || code == 0x200E || code == 0x200F;
    // The line and paragraph separators, embeddings and overrides; and the isolates.
    return c0_or_c1 || direction_mark || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row.back();
}

}  // namespace

std::string grouped(uint64_t value) {
    std::string digits = std::to_string(value);
    for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
    return digits;
}

std::string percent(double fraction) {
    const double value = 100 * fraction;
    if (value > 0 && value < 0.1) return "<0.1%";
    if (value > 99.9 && value < 100) return ">99.9%";
    const bool near_an_end = (value > 0 && value < 1) || (value > 99 && value < 100);
    return fmt::format("{:.{}f}%", value, near_an_end ? 1 : 0);
}

std::string three_digits(double value) {
    if (value < 0) return "−" + three_digits(-value);
    if (value >= 99.95) return grouped(static_cast<uint64_t>(std::round(std::min(value, 1e19))));
    return fmt::format("{:.{}f}", value, value >= 9.995 ? 1 : 2);
}

std::string brief_number(double value) {
    const std::string text = fmt::format("{:.1f}", value);
    return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

std::string byte_size(uint64_t bytes) {
    constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto value = static_cast<double>(bytes);
    size_t unit = 0;
    for (; value >= 1024; ++unit) value /= 1024;
    return fmt::format("{:.{}f} {}", value, value == std::floor(value) ? 0 : 1, kUnits[unit]);
}

std::string duration_text(double nanoseconds) {
    const double size = std::abs(nanoseconds);
    if (size < 999.5) return fmt::format("{:.0f} ns", nanoseconds);
    if (size < 999.5e3) return three_digits(nanoseconds / 1e3) + " µs";
    if (size < 999.5e6) return three_digits(nanoseconds / 1e6) + " ms";
    return three_digits(nanoseconds / 1e9) + " s";
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    const size_t first = text.find_first_not_of(kSpace);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string joined;
    for (size_t i = 0; i < parts.size(); ++i) {
        if (i > 0) joined += separator;
        joined += parts[i];
    }
    return joined;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    if (text.find(from) == std::string::npos) return text;
    std::string result;
    size_t done = 0;
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
        result.append(text, done, at - done).append(to);
        done = at + from.size();
    }
    return result.append(text, done);
}

std::string printable(std::string_view text) {
    std::string clean;
    clean.reserve(text.size());
    while (!text.empty()) {
        const auto [code, length] = first_character(text);
        clean += length == 0 || is_control(code) ? "\uFFFD" : text.substr(0, length);
        text.remove_prefix(std::max<size_t>(length, 1));
    }
    return clean;
}

std::string closest(std::string_view word, const std::vector<std::string>& candidates) {
    std::string best;
    size_t best_distance = word.size() / 3 + 2;
    for (const std::string& candidate : candidates) {
        const size_t distance = edit_distance(lower_case(word), lower_case(candidate));
        if (distance < best_distance) {
            best = candidate;
            best_distance = distance;
        }
    }
    return best;
}

std::vector<std::string> shell_words(std::string_view line) {
    std::vector<std::string> words(1);
    char quote = 0;
    for (const char letter : line) {
        if (quote == 0 && (letter == '\'' || letter == '"')) {
            quote = letter;
        } else if (letter == quote) {
            quote = 0;
        } else if (quote != 0 || (letter != ' ' && letter != '\t')) {
            words.back() += letter;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    if (quote != 0) reject(say("header.open-quote", "a quotation mark is not closed"));
    if (words.back().empty()) words.pop_back();
    return words;
}

std::string shell_quoted(std::string_view word) {
    const auto plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("_-./=:,+@").find(static_cast<char>(letter)) < 9;
    };
    if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
    return "'" + replace_all(std::string(word), "'", "'\\''") + "'";
}

std::string shell_line(std::vector<std::string> words) {
    std::ranges::transform(words, words.begin(), shell_quoted);
    return join(words, " ");
}

std::string fingerprint(std::string_view text) {
    uint64_t hash = text.size();
    for (size_t at = 0; at < text.size(); at += 8) {
        uint64_t word = 0;
        for (const char byte : text.substr(at, 8)) word = word << 8 | static_cast<unsigned char>(byte);
        hash = mix_bits(hash ^ word);
    }
    return fmt::format("{:016x}", hash);
}

}  // namespace ww
