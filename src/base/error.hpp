#pragma once

#include <memory>
#include <stdexcept>

#include "base/message.hpp"

namespace ww {

/// Something could not be done. The message is for the user: it names the cause and the way out.
class Error : public std::runtime_error {
public:
    explicit Error(Message message);

    const Message& message() const { return *message_; }

private:
    std::shared_ptr<const Message> message_;  // so that copying an exception cannot throw
};

/// The user's command or file is at fault (exit status 2, where a plain Error gives 1).
class InputError : public Error {
public:
    using Error::Error;
};

[[noreturn]] void fail(Message message);
[[noreturn]] void reject(Message message);

/// What an errno means. The C library would say it in the process's language, which need not be the reader's.
Message system_reason(int code);

}  // namespace ww
