#pragma once

#include "base/catalogue.hpp"
#include "base/locations.hpp"
#include "support/common.hpp"

namespace ww::test {

/// While it lasts, this process words messages in that language.
class Speaking {
public:
    explicit Speaking(const Language& language) { use_language(language, data_directory() / "locale"); }
    ~Speaking() { use_language(kLanguages[0], ""); }
    Speaking(const Speaking&) = delete;
    Speaking& operator=(const Speaking&) = delete;
};

}  // namespace ww::test
