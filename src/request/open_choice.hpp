#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace ww {

/// The request leaves something open that only the user can know, such as which kernel is meant.
class OpenChoice : public InputError {
public:
    /// Names a file in which a failed command leaves its suggestion, a word to a line.
    static constexpr const char* kVariable = "WARPWATCH_SUGGESTION";

    OpenChoice(Message message, std::vector<std::string> suggestion)
        : InputError(std::move(message)),
          suggestion_(std::make_shared<const std::vector<std::string>>(std::move(suggestion))) {}

    /// Options with which it would at least run.
    const std::vector<std::string>& suggestion() const { return *suggestion_; }

private:
    std::shared_ptr<const std::vector<std::string>> suggestion_;
};

}  // namespace ww
