#include "session/checker.hpp"

namespace ww::session {

std::unique_ptr<Checker> make_contents_checker(Backend& /*backend*/, const Terms& /*terms*/) { return nullptr; }

}  // namespace ww::session
