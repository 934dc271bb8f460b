#include "source/lexer.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/text.hpp"

namespace ww::source {
namespace {

constexpr std::string_view kSplice = "\\\n";
constexpr size_t kLongestRawDelimiter = 16;  // by the C++ standard

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
    return is_digit(letter) || letter == '_' || letter == '$' || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

class Lexer {
public:
    Lexer(std::string_view text, Language language)
        : text_(text), is_python_(language == Language::python), has_comments_(language != Language::expression) {}

    std::vector<Token> run() {
        while (skip_spaces()) {
            const size_t start = at_;
            const Token::Kind kind = read_token();
            at_ = std::min(at_, text_.size());
            add({.text = text_.substr(start, at_ - start), .line = line_, .kind = kind});
        }
        return std::move(tokens_);
    }

private:
    using Kind = Token::Kind;

    char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
    bool sees(std::string_view what) const { return at_ < text_.size() && text_.substr(at_).starts_with(what); }
    bool at_line_end() const { return at_ >= text_.size() || text_[at_] == '\n'; }

    bool accept(std::string_view what) {
        if (!sees(what)) return false;
        at_ += what.size();
        return true;
    }

    void skip_past(std::string_view closer) {
        at_ = std::min(text_.find(closer, at_), text_.size()) + closer.size();
    }

    /// False at the end of the text.
    bool skip_spaces() {
        while (at_ < text_.size()) {
            if (accept(kSplice)) {
                ++line_;
            } else if (accept("\n")) {
                ++line_;
                in_directive_ = false;
                if (python_brackets_ == 0) tokens_on_line_ = 0;
            } else if (is_space(peek())) {
                ++at_;
            } else {
                return true;
            }
        }
        return false;
    }

    void add(Token token) {
        line_ += static_cast<uint32_t>(std::ranges::count(token.text, '\n'));
        token.starts_line = tokens_on_line_ == 0;
        in_directive_ = in_directive_ || (token.starts_line && token.kind == Kind::symbol && token.is("#"));
        token.in_directive = in_directive_;
        if (token.kind != Kind::comment) {
            ++tokens_on_line_;
            expects_header_ = in_directive_ && tokens_on_line_ == 2 && token.text.starts_with("include");
        }
        if (is_python_ && (token.is("(") || token.is("[") || token.is("{"))) ++python_brackets_;
        if (python_brackets_ > 0 && (token.is(")") || token.is("]") || token.is("}"))) --python_brackets_;
        tokens_.push_back(token);
    }

    Kind read_token() {
        const char first = peek();
        if (has_comments_ ? read_comment() : accept("//")) return has_comments_ ? Kind::comment : Kind::symbol;
        if (expects_header_ && in_directive_ && read_header_name()) return Kind::header_name;
        if (read_raw_string() || read_literal()) return Kind::literal;
        if (is_digit(first) || (first == '.' && is_digit(peek(1)))) return read_number();
        if (is_word_letter(first)) return read_word();
        if (first < ' ' || first > '~') return read_foreign();
        if (!accept("<<<") && !accept("<<") && !accept("<=") && !accept("->") && !accept("::")) ++at_;
        return Kind::symbol;
    }

    bool read_comment() {
        if (!is_python_ && accept("/*")) {
            skip_past("*/");
            return true;
        }
        if (!accept(is_python_ ? "#" : "//")) return false;
        while (!at_line_end()) {
            if (is_python_ || !accept(kSplice)) ++at_;
        }
        return true;
    }

    /// Unlike a string, it has no escapes: "dir\new.h".
    bool read_header_name() {
        if (peek() != '"' && peek() != '<') return false;
        const size_t end = text_.find_first_of(peek() == '"' ? "\"\n" : ">\n", at_ + 1);
        if (end == std::string_view::npos || text_[end] == '\n') return false;
        at_ = end + 1;
        return true;
    }

    bool read_raw_string() {
        constexpr std::array<std::string_view, 5> kPrefixes{"R\"", "LR\"", "uR\"", "UR\"", "u8R\""};
        if (is_python_ || (peek(1) != '"' && peek(1) != 'R' && peek(2) != 'R')) return false;
        for (const std::string_view prefix : kPrefixes) {
            if (!sees(prefix)) continue;
            const std::string_view ahead = text_.substr(at_ + prefix.size(), kLongestRawDelimiter + 1);
            const size_t open = ahead.find('(');
            if (open == std::string_view::npos) return false;
            at_ += prefix.size() + open;
            skip_past(")" + std::string(ahead.substr(0, open)) + "\"");
            return true;
        }
        return false;
    }

    bool read_literal() {
        if (peek() != '"' && peek() != '\'') return false;
        const bool is_triple = is_python_ && peek(1) == peek() && peek(2) == peek();
        const std::string_view quotes = text_.substr(at_, is_triple ? 3 : 1);
        at_ += quotes.size();
        while ((is_triple ? at_ < text_.size() : !at_line_end()) && !accept(quotes)) at_ += peek() == '\\' ? 2 : 1;
        return true;
    }

    /// As the preprocessor does, so 1'000, 0x1p-3f and 1.2.3 are each one.
    Kind read_number() {
        while (is_word_letter(peek()) || peek() == '.' ||
               (!is_python_ && peek() == '\'' && is_word_letter(peek(1)))) {
            const bool is_exponent = (peek() | 0x20) == 'e' || (peek() | 0x20) == 'p';
            at_ += is_exponent && (peek(1) == '+' || peek(1) == '-') ? 2 : 1;
        }
        return Kind::number;
    }

    Kind read_word() {
        do {
            while (is_word_letter(peek())) ++at_;
        } while (!is_python_ && is_word_letter(peek(kSplice.size())) && accept(kSplice));
        return Kind::word;
    }

    Kind read_foreign() {
        ++at_;
        while (continues_character(peek())) ++at_;
        return Kind::foreign;
    }

    std::string_view text_;
    bool is_python_;
    bool has_comments_;
    size_t at_ = 0;
    uint32_t line_ = 1;
    size_t tokens_on_line_ = 0;   ///< the logical line, which may span several
    size_t python_brackets_ = 0;  ///< a line goes on while any is open
    bool in_directive_ = false;
    bool expects_header_ = false;
    std::vector<Token> tokens_;
};

}  // namespace

Language language_of(std::string_view file_name) {
    return lower_case(file_name).ends_with(".py") ? Language::python : Language::cuda;
}

std::vector<Token> tokenize(std::string_view text, Language language) { return Lexer(text, language).run(); }

}  // namespace ww::source
