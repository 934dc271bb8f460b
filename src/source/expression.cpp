#include "source/expression.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "source/lexer.hpp"

namespace ww::source {
namespace {

using NodeKind = Expression::Kind;

/// It bounds the depth of every recursion over an Expression.
constexpr size_t kMostExpressionTokens = 300;

/// 0 for what is no binary operator.
int precedence_of(const Token& token) {
    constexpr auto kLevels = std::to_array<std::string_view>(
        {" || ", " && ", " | ", " ^ ", " & ", " == != ", " < > <= >= ", " << >> ", " + - ", " * / % // "});
    const std::string spaced = " " + std::string(token.text) + " ";
    for (size_t level = 0; level < kLevels.size(); ++level) {
        if (kLevels[level].find(spaced) != std::string_view::npos) return static_cast<int>(level) + 1;
    }
    return 0;
}

bool names_a_type(Tokens tokens) {
    const auto belongs = [](const Token& token) { return token.is_word() || token.is("*") || token.is("::"); };
    if (tokens.empty() || !std::ranges::all_of(tokens, belongs)) return false;
    return tokens.back().is("*") || (!contains(tokens, "*") && size_of_type(spelling_of(tokens)) != 0);
}

class ExpressionParser {
public:
    explicit ExpressionParser(Tokens tokens) : rest_(tokens) {}

    std::optional<Expression> whole() {
        Expression expression = choice();
        return failed_ || !rest_.empty() ? std::nullopt : std::optional(std::move(expression));
    }

private:
    bool sees(std::string_view text) const { return !failed_ && !rest_.empty() && rest_[0].is(text); }

    std::string take(size_t count = 1) {
        std::string text;
        for (const Token& token : rest_.first(count)) text += token.text;
        rest_ = rest_.subspan(count);
        return text;
    }

    bool accept(std::string_view text) { return sees(text) && !take().empty(); }
    void expect(std::string_view text) { failed_ = !accept(text); }

    Expression choice() {
        Expression condition = binary(1);
        if (!accept("?")) return condition;
        Expression result{NodeKind::choice, "", {std::move(condition), choice()}};
        expect(":");
        result.operands.push_back(choice());
        return result;
    }

    Expression binary(int lowest) {
        Expression left = unary();
        while (!failed_ && !rest_.empty() && precedence_of(rest_[0]) >= lowest) {
            const int level = precedence_of(rest_[0]);
            left = {NodeKind::binary, take(), {std::move(left), binary(level + 1)}};
        }
        return left;
    }

    Expression unary() {
        for (const std::string_view sign : {"-", "+", "!", "~", "*", "&", "++", "--"}) {
            if (sees(sign)) return {NodeKind::unary, take(), {unary()}};
        }
        if (const Bracketed cut = sees("(") ? first_brackets(rest_, "(") : Bracketed{}; names_a_type(cut.inside)) {
            rest_ = cut.after;
            return {NodeKind::cast, spelling_of(cut.inside), {unary()}};
        }
        Expression result = primary();
        while (true) {
            if (accept("[")) {
                result = {NodeKind::subscript, "", {std::move(result), choice()}};
                expect("]");
            } else if (accept(".") || accept("->")) {
                result = {NodeKind::member, "", {std::move(result), primary()}};
            } else if (sees("++") || sees("--")) {
                take();  // its value is the one from before
            } else {
                return result;
            }
        }
    }

    Expression primary() {
        if (accept("(")) {
            Expression inside = choice();
            expect(")");
            return inside;
        }
        if (!failed_ && !rest_.empty() && rest_[0].kind == Token::Kind::number) return {NodeKind::number, take()};
        failed_ |= name_length(rest_) == 0;
        if (failed_) return {};
        Expression result{NodeKind::name, take(name_length(rest_))};
        if (result.text == "sizeof" && sees("(")) {
            const Bracketed cut = first_brackets(rest_, "(");
            rest_ = cut.after;
            const uint32_t size = contains(cut.inside, "*") ? 0 : size_of_type(spelling_of(cut.inside));
            return size == 0 ? result : Expression{NodeKind::number, std::to_string(size)};
        }
        bool is_cast = result.text.ends_with("_cast") && sees("<");
        if (is_cast) {
            const Bracketed cut = first_brackets(rest_, "<");
            result.text = spelling_of(cut.inside);
            rest_ = cut.after;
        }
        if (!accept("(")) return result;
        while (!failed_ && !accept(")")) {
            if (!result.operands.empty()) expect(",");
            result.operands.push_back(choice());
        }
        is_cast = (is_cast || size_of_type(result.text) != 0) && result.operands.size() == 1;
        result.kind = is_cast ? NodeKind::cast : NodeKind::call;
        return result;
    }

    Tokens rest_;
    bool failed_ = false;
};

}  // namespace

std::vector<Token> with_operators(Tokens tokens) {
    constexpr std::string_view kOperators = " += -= *= /= // //= %= &= |= ^= <<= >>= == != >= >> && || ++ -- ";
    std::vector<Token> joined;
    for (const Token& token : tokens) {
        if (token.in_directive) continue;
        if (!joined.empty() && token.kind == Token::Kind::symbol) {
            std::string_view& last = joined.back().text;
            const std::string both = " " + std::string(last) + std::string(token.text) + " ";
            if (last.data() + last.size() == token.text.data() && kOperators.find(both) != std::string_view::npos) {
                last = {last.data(), last.size() + token.text.size()};
                continue;
            }
        }
        joined.push_back(token);
    }
    return joined;
}

size_t name_length(Tokens tokens) {
    if (tokens.empty() || !tokens[0].is_word()) return 0;
    size_t length = 1;
    while (length + 1 < tokens.size() && tokens[length + 1].is_word() &&
           (tokens[length].is(".") || tokens[length].is("->") || tokens[length].is("::")))
        length += 2;
    return length;
}

std::optional<Expression> parse_expression(std::string_view text) {
    const std::vector<Token> tokens = with_operators(tokenize(text, Language::expression));
    return tokens.size() > kMostExpressionTokens ? std::nullopt : ExpressionParser(tokens).whole();
}

}  // namespace ww::source
