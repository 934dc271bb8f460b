#pragma once

#include "capture/capture.hpp"

// Analyses and views index and divide without checking; these functions are why they may.
namespace ww {

[[noreturn]] void damaged(const Message& cause);
[[noreturn]] void number_out_of_range();

/// Checks everything but the records. Throws InputError.
void validate_metadata(const Capture& capture);

/// Checks the records of a launch whose metadata is valid. Throws InputError.
void validate_trace(const Launch& launch);

/// Likewise for Launch::values, once the trace is valid.
void validate_values(const Capture& capture, const Launch& launch);

/// Calls damaged() unless it `holds`. `field` is a name from the file's format, and the same in every language.
void require(bool holds, std::string_view field);
void validate_line(const Capture& capture, SourceLine line);
void validate_array(const values::Array& array);

}  // namespace ww
