// Puts messages into words.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/catalogue.hpp"
#include "base/message.hpp"
#include "base/text.hpp"

namespace ww {

namespace {

enum class Letter : uint8_t { other, latin, han, wide_mark };

Letter letter_at(std::string_view text, size_t at) {
    const std::string_view letter = text.substr(at, 3);
    if (letter >= "\u4E00" && letter <= "\u9FFF") return Letter::han;
    if ((letter >= "\u3001" && letter <= "\u303F") || (letter >= "\uFF01" && letter <= "\uFF1F"))
        return Letter::wide_mark;
    return !letter.empty() && std::isalnum(static_cast<unsigned char>(letter[0])) != 0 ? Letter::latin
                                                                                       : Letter::other;
}

size_t start_of_letter(std::string_view text, size_t at) {
    while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80) --at;
    return at;
}

/// Chinese has a space beside Latin letters and digits, and none between its own characters. A translator
/// cannot know which an argument starts or ends with.
void mend_joint(std::string& text, size_t at) {
    if (readers_language().locale.empty() || at == text.size()) return;
    const size_t left = at - (text[at - 1] == ' ' ? 1 : 0);
    const size_t right = at + (text[at] == ' ' ? 1 : 0);
    const Letter before = left == 0 ? Letter::other : letter_at(text, start_of_letter(text, left - 1));
    const Letter after = letter_at(text, right);
    const auto are = [&](Letter one, Letter other) {
        return (before == one && after == other) || (before == other && after == one);
    };
    if (left == right && are(Letter::han, Letter::latin)) text.insert(at, " ");
    if (right - left == 1 && (are(Letter::han, Letter::han) || are(Letter::han, Letter::wide_mark) ||
                              are(Letter::latin, Letter::wide_mark)))
        text.erase(left, 1);
}

}  // namespace

class Wording {
public:
    explicit Wording(bool capital = false) : wants_capital_(capital) {}

    std::string take() { return std::move(text_); }

    void add(const Value& value) {
        std::visit([this](const auto& held) { add(held); }, value.variant());
    }

    void add(const Message& message) {
        if (!message.has_words()) return add_bare(message);
        const Value* count = find(message, kCountName);
        const auto* counted = count != nullptr ? std::get_if<Count>(&count->variant()) : nullptr;
        std::string_view rest = translated(message.words_, counted != nullptr ? counted->value : 1);
        const size_t start = text_.size();
        while (!rest.empty()) {
            const size_t brace = rest.find_first_of("{}");
            const size_t after_value = text_.size();
            add_ours(rest.substr(0, brace));
            if (after_value > start) mend_joint(text_, after_value);
            if (brace == std::string_view::npos) return;
            rest.remove_prefix(brace);
            const size_t close = rest.find('}');
            const Value* value = rest[0] == '{' && close != std::string_view::npos
                                     ? find(message, rest.substr(1, close - 1))
                                     : nullptr;
            if (value == nullptr) {
                add_ours(rest.substr(0, 1));
                rest.remove_prefix(rest.size() > 1 && rest[1] == rest[0] ? 2 : 1);
                continue;
            }
            wants_capital_ = wants_capital_ || std::isupper(static_cast<unsigned char>(rest[1])) != 0;
            const size_t before_value = text_.size();
            add(*value);
            if (before_value > start) mend_joint(text_, before_value);
            rest.remove_prefix(close + 1);
        }
    }

private:
    static const Value* find(const Message& message, std::string_view name) {
        const auto found = std::ranges::find_if(message.arguments(), [&](const NamedValue& argument) {
            return Placeholders::same_name(argument.name, name);
        });
        return found == message.arguments().end() ? nullptr : &found->value;
    }

    /// Words from a catalogue, which unlike the user's may take a capital.
    void add_ours(std::string_view words) {
        if (words.empty()) return;
        const size_t start = text_.size();
        text_ += words;
        if (std::exchange(wants_capital_, false) && text_[start] >= 'a' && text_[start] <= 'z')
            text_[start] = static_cast<char>(text_[start] - 'a' + 'A');
    }

    void add_bare(const Message& message) {
        add(message.id());
        for (const NamedValue& argument : message.arguments()) {
            add(" " + argument.name + "=");
            add(argument.value);
        }
    }

    void add(const std::string& text) {
        wants_capital_ = wants_capital_ && text.empty();
        text_ += text;
    }

    void add(int64_t number) { add(std::to_string(number)); }
    void add(Count count) { add(grouped(count.value)); }
    void add(Share share) { add(percent(share.value)); }
    void add(Rounded number) { add(three_digits(number.value)); }
    void add(Brief number) { add(brief_number(number.value)); }
    void add(Hundredths number) { add(fmt::format("{:.2f}", number.value)); }
    void add(ByteSize size) { add(byte_size(size.value)); }
    void add(Duration time) { add(duration_text(time.value)); }

    static std::string separator(List::Style style, bool is_last) {
        // Each is a message, so that a language can have its own marks and spaces.
        switch (style) {
            case List::Style::all:
                if (is_last) return say("list.and", " and ").text();
                break;
            case List::Style::any:
                if (is_last) return say("list.or", " or ").text();
                break;
            case List::Style::clauses: return say("list.between-clauses", "; ").text();
            case List::Style::sentences: return say("list.between-sentences", " ").text();
            case List::Style::dots: return " · ";
            case List::Style::commas: break;
        }
        return say("list.between-items", ", ").text();
    }

    void add(const List& list) {
        std::vector<std::string> items;
        for (const Value& item : list.items) {
            Wording wording(wants_capital_ && items.empty());
            wording.add(item);
            if (!wording.text_.empty()) items.push_back(wording.take());
        }
        // A Chinese full stop has its space in it.
        const auto runs_on = [&](size_t i) {
            return list.style == List::Style::sentences && items[i - 1].ends_with("。");
        };
        for (size_t i = 0; i < items.size(); ++i)
            add(i == 0 || runs_on(i) ? items[i] : separator(list.style, i + 1 == items.size()) + items[i]);
    }

    std::string text_;
    bool wants_capital_;
};

std::string Message::text() const {
    Wording wording;
    wording.add(*this);
    return wording.take();
}

std::string Message::capitalized() const {
    Wording wording(true);
    wording.add(*this);
    return wording.take();
}

std::string Value::text() const {
    Wording wording;
    wording.add(*this);
    return wording.take();
}

}  // namespace ww
