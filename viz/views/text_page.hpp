#pragma once

#include "views/figure.hpp"

namespace ww::viz {

/// A slide that has only words: a lesson's question, what to look for, and the commands that draw its figures.
struct TextPage {
    std::string heading;
    std::vector<std::string> paragraphs;
    std::vector<std::string> commands;
};

Scene make_text_page(const TextPage& page, const Canvas& canvas, const TextMetrics& metrics);

}  // namespace ww::viz
