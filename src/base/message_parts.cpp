#include "base/message_parts.hpp"

#include <algorithm>

namespace ww {

const Message* find_part(const Message& whole, std::string_view id) {
    if (whole.id() == id) return &whole;
    for (const NamedValue& argument : whole.arguments()) {
        const auto* inner = std::get_if<Message>(&argument.value.variant());
        if (const Message* found = inner != nullptr ? find_part(*inner, id) : nullptr) return found;
    }
    return nullptr;
}

Value argument_of(const Message& message, std::string_view name) {
    const auto found = std::ranges::find(message.arguments(), name, &NamedValue::name);
    return found != message.arguments().end() ? found->value : Value("");
}

uint64_t count_in(const Message& message, std::string_view name) {
    const Value value = argument_of(message, name);
    if (const auto* count = std::get_if<Count>(&value.variant())) return count->value;
    const auto* number = std::get_if<int64_t>(&value.variant());
    return number != nullptr ? static_cast<uint64_t>(*number) : 0;
}

}  // namespace ww
