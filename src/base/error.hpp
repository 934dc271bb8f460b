#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace ww {

/// Something could not be done. The message is for the user: it names the cause and the way out.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The user's command or file is at fault (exit status 2, where a plain Error gives 1).
class InputError : public Error {
public:
    using Error::Error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) {
    throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace ww
