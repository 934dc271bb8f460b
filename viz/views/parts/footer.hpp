#pragma once

#include "views/subject.hpp"

namespace ww::viz {

/// What a figure says of how far one run can be trusted. A line that does not apply is empty.
struct Footer {
    Message of_launch;  ///< unless the view shows only values
    Message of_values;
    Message warning;
};

Footer footer_of(const Subject& subject);
/// Where it ran, and what is missing. Only a figure that is no slide speaks of probes.
Message launch_footer(const Subject& subject);

/// The texts of those that are not empty.
std::vector<std::string> lines_of(const std::vector<Message>& messages);

}  // namespace ww::viz
