#pragma once

#include <string_view>

#include "base/message.hpp"

namespace ww {

/// The message of that id, be it `whole` itself or one of its arguments at any depth. Null if there is none.
const Message* find_part(const Message& whole, std::string_view id);

/// An argument of a message from a capture, which a damaged one may lack: then it has no text, and is 0.
Value argument_of(const Message& message, std::string_view name);
uint64_t count_in(const Message& message, std::string_view name);

}  // namespace ww
