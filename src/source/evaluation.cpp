// The half of expression.hpp that works out values.

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/text.hpp"
#include "source/expression.hpp"
#include "source/lexer.hpp"

namespace ww::source {
namespace {

std::optional<Quantity> integer_literal(const std::string& written) {
    const std::string text = replace_all(lower_case(written), "'", "");
    const int base = text.starts_with("0x") ? 16 : (text.starts_with("0b") ? 2 : (text.starts_with('0') ? 8 : 10));
    uint64_t value = 0;
    const auto [end, error] =
        std::from_chars(text.data() + (base == 16 || base == 2 ? 2 : 0), text.data() + text.size(), value, base);
    if (error != std::errc() || std::string_view(end).find_first_not_of("ul") != std::string_view::npos)
        return std::nullopt;
    return Quantity{static_cast<int64_t>(value)};
}

std::optional<uint64_t> apply_operator(std::string_view sign, int64_t left, int64_t right) {
    // Unsigned, so that overflow wraps.
    const auto a = static_cast<uint64_t>(left);
    const auto b = static_cast<uint64_t>(right);
    if (sign == "//") return right > 0 ? std::optional(left / right - (left % right < 0 ? 1 : 0)) : std::nullopt;
    if (sign == "/" || sign == "%") {
        if (right == 0 || (left == INT64_MIN && right == -1)) return std::nullopt;
        return sign == "/" ? left / right : left % right;
    }
    if (sign == "<<" || sign == ">>") {
        if (b >= 64) return std::nullopt;
        return sign == "<<" ? a << b : static_cast<uint64_t>(left >> b);
    }
    const auto results = std::to_array<std::pair<std::string_view, uint64_t>>({{"+", a + b},
                                                                               {"-", a - b},
                                                                               {"*", a * b},
                                                                               {"&", a & b},
                                                                               {"|", a | b},
                                                                               {"^", a ^ b},
                                                                               {"&&", a != 0 && b != 0},
                                                                               {"||", a != 0 || b != 0},
                                                                               {"==", a == b},
                                                                               {"!=", a != b},
                                                                               {"<", left < right},
                                                                               {">", left > right},
                                                                               {"<=", left <= right},
                                                                               {">=", left >= right},
                                                                               {"min", left < right ? a : b},
                                                                               {"max", left < right ? b : a},
                                                                               {"__mul24", a * b},
                                                                               {"__umul24", a * b}});
    const auto* found = std::ranges::find(results, sign, &decltype(results)::value_type::first);
    return found == results.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Quantity> combine_quantities(std::string_view sign, std::optional<Quantity> left,
                                           std::optional<Quantity> right) {
    if (!left || !right) return std::nullopt;
    if (sign == "+" && right->unit != 0) std::swap(left, right);
    if (right->unit != 0 || (left->unit != 0 && sign != "+" && sign != "-")) return std::nullopt;
    const auto scaled = static_cast<int64_t>(static_cast<uint64_t>(right->value) * std::max(left->unit, 1U));
    const auto value = apply_operator(sign, left->value, scaled);
    if (!value) return std::nullopt;
    return Quantity{static_cast<int64_t>(*value), left->unit};
}

std::optional<Quantity> evaluate_unary(const Expression& expression, const Lookup& lookup) {
    const Expression& operand = expression.operands[0];
    if (expression.text == "&" && operand.kind == Expression::Kind::subscript)
        return combine_quantities("+", evaluate(operand.operands[0], lookup),
                                  evaluate(operand.operands[1], lookup));
    const std::optional<Quantity> value = evaluate(operand, lookup);
    if (expression.text == "!") return combine_quantities("==", Quantity{0}, value);
    if (expression.text == "~") return combine_quantities("^", Quantity{-1}, value);
    if (expression.text == "+" || expression.text == "-")
        return combine_quantities(expression.text, Quantity{0}, value);
    return std::nullopt;
}

std::optional<Quantity> evaluate_cast(const std::string& type, std::optional<Quantity> value) {
    const uint32_t size = size_of_type(type);
    const auto stars = std::ranges::count(type, '*');
    const bool is_float = std::ranges::any_of(std::array{"float", "double", "half"}, [&](const char* word) {
        return type.find(word) != std::string::npos;
    });
    if (!value || size == 0 || stars > 1 || (stars == 0 && is_float)) return std::nullopt;
    return Quantity{value->value, stars == 1 ? size : 0};
}

uint32_t size_of_word(std::string_view word) {
    constexpr auto kBySize = std::to_array<std::string_view>(
        {" char uchar bool int8_t uint8_t ",
         " short ushort half __half nv_bfloat16 __nv_bfloat16 int16_t uint16_t ",
         " int uint float int32_t uint32_t ", " long ulong double size_t ptrdiff_t int64_t uint64_t uintptr_t "});
    const bool is_vector = word.size() > 1 && word.back() >= '2' && word.back() <= '4';
    const std::string spaced = " " + std::string(word.substr(0, word.size() - (is_vector ? 1 : 0))) + " ";
    for (uint32_t power = 0; power < kBySize.size(); ++power) {
        if (kBySize[power].find(spaced) != std::string_view::npos)
            return (is_vector ? static_cast<uint32_t>(word.back() - '0') : 1U) << power;
    }
    return 0;
}

}  // namespace

std::optional<Quantity> evaluate(const Expression& expression, const Lookup& lookup) {
    using enum Expression::Kind;
    const auto operand = [&](size_t i) { return evaluate(expression.operands[i], lookup); };
    if (expression.kind == number) return integer_literal(expression.text);
    if (expression.kind == name) return lookup(expression.text);
    if (expression.kind == unary) return evaluate_unary(expression, lookup);
    if (expression.kind == cast) return evaluate_cast(expression.text, operand(0));
    if (expression.kind == binary || (expression.kind == call && expression.operands.size() == 2))
        return combine_quantities(expression.text, operand(0), operand(1));
    if (expression.kind != choice) return std::nullopt;
    const std::optional<Quantity> condition = operand(0);
    return condition ? operand(condition->value != 0 ? 1 : 2) : std::nullopt;
}

uint32_t size_of_type(std::string_view type) {
    uint32_t size = 0;
    for (const Token& token : tokenize(type)) {
        if (token.is("<") || token.is("(")) return 0;
        const uint32_t own = token.is("unsigned") ? 4 : size_of_word(token.text);
        // In "unsigned short int", it is the middle word that decides.
        if (own != 0 && (size == 0 || own != 4)) size = own;
    }
    return size;
}

}  // namespace ww::source
