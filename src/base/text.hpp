#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ww {

/// "1,048,576".
std::string grouped(uint64_t value);

/// "48%". A share strictly between 0 and 1 is never rounded to "0%" or "100%".
std::string percent(double fraction);

/// Three significant digits: "1.93", "12.5", "1,221".
std::string three_digits(double value);

/// At most one decimal, and none where it would be 0: "4", "4.9".
std::string brief_number(double value);

/// "512 B", "48 KiB", "1.5 GiB".
std::string byte_size(uint64_t bytes);

/// Three significant digits in a fitting unit: "840 ns", "78.2 µs", "1.22 ms".
std::string duration_text(double nanoseconds);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// `text` with each byte that is not part of valid UTF-8, and each control character other than tab and
/// newline, C1 and bidirectional ones too, replaced by U+FFFD, so that it is safe to print and to draw.
std::string printable(std::string_view text);

/// The candidate that `word` is most likely a slip for, or "" when none is close.
std::string closest(std::string_view word, const std::vector<std::string>& candidates);

/// `word` quoted, where needed, so that a POSIX shell reads it back unchanged.
std::string shell_quoted(std::string_view word);
/// The same for several words.
std::string shell_line(std::vector<std::string> words);
/// Split at spaces that are not in quotes. Throws InputError if one is left open.
std::vector<std::string> shell_words(std::string_view line);

/// A 64-bit hash of `text` as 16 hexadecimal digits, stable across platforms and releases.
std::string fingerprint(std::string_view text);

}  // namespace ww
