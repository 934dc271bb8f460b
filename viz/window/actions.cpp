#include "window/actions.hpp"

#include "base/message.hpp"

namespace ww::viz {

std::string help_for(const Binding& binding) { return *binding.help.one == '\0' ? "" : tr(binding.help); }

}  // namespace ww::viz
