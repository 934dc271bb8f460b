#pragma once

#include <string>
#include <string_view>
#include <vector>

// The lessons, whose one source is their page in the manual.
namespace ww::course {

struct Lesson {
    std::string title;
    std::vector<std::string> command;     ///< what follows "warpwatch", without its -o
    std::vector<std::string> paragraphs;  ///< Markdown
};

struct Course {
    std::string title;
    std::string introduction;
    std::vector<Lesson> lessons;
};

/// A lesson is a heading of the second level, one indented command, its picture and some paragraphs.
Course parse(std::string_view markdown);

/// The one that comes with warpwatch.
Course shipped();

/// A Jupyter notebook, without outputs.
std::string notebook_of(const Course& course);

}  // namespace ww::course
