#include "request/tolerance.hpp"

#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ww {

Tolerance parse_tolerance(const std::string& typed) {
    const auto refuse = [&] {
        reject(say("option.not-tolerance", "'{word}' is not a tolerance such as 1e-3, abs=1 or rel=1e-3,abs=1e-6",
                   typed));
    };
    if (trim(typed).empty()) refuse();
    Tolerance tolerance;
    for (std::string_view item : split(typed, ',')) {
        item = trim(item);
        const bool is_relative = item.starts_with("rel=");
        const bool is_absolute = item.starts_with("abs=");
        if (is_relative || is_absolute) item.remove_prefix(4);
        const bool is_alone = typed.find(',') == std::string::npos;
        double number = 0;
        const auto [end, error] = std::from_chars(item.data(), item.data() + item.size(), number);
        if (error != std::errc() || end != item.data() + item.size() || !std::isfinite(number) || number < 0 ||
            !(is_relative || is_absolute || is_alone))
            refuse();
        if (!is_absolute) tolerance.relative = number;
        if (!is_relative) tolerance.absolute = number;
    }
    return tolerance;
}

}  // namespace ww
