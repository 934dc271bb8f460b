#pragma once

#include <string>
#include <string_view>
#include <vector>

// The lessons, whose one source is their page in the manual.
namespace ww::course {

struct Lesson {
    std::string title;
    std::vector<std::vector<std::string>> commands;  ///< of each, what follows "warpwatch", without its -o
    std::vector<std::string> paragraphs;             ///< Markdown
};

struct Course {
    std::string title;
    std::string introduction;
    std::vector<Lesson> lessons;
};

/// A lesson is a heading of the second level, indented commands, their pictures and some paragraphs.
Course parse(std::string_view markdown);

/// The one that comes with warpwatch, in the reader's language.
Course shipped();

/// Without its marks, and on one line.
std::string plain_text(const std::string& markdown);

/// Those that the lessons use, in that order, and then the others.
std::vector<std::string> in_order_of(const Course& course, std::vector<std::string> kernels);

/// A Jupyter notebook, without outputs.
std::string notebook_of(const Course& course);

}  // namespace ww::course
