#pragma once

#include <map>
#include <string>

#include "probe/decode.hpp"
#include "record/request.hpp"

// Device buffers as a GPU left them, kept in tests/data/buffers so that the decoder can be tested without one.
namespace ww::test {

/// The launch behind each buffer, by name.
std::map<std::string, Request> buffer_fixtures();

void save_buffer(const std::string& name, const probe::Readback& readback);

/// Decodes the named buffer.
Launch decode_fixture(const std::string& name);

}  // namespace ww::test
