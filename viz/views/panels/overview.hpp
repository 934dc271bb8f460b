#pragma once

#include "views/subject.hpp"

namespace ww::viz {

/// The view that an overview of one launch draws.
const View& most_telling(const Analysis& analysis);

/// What it draws of the launch.
Subject inner_subject(const Subject& overview);

/// All the findings of the launch and its program, if the first is a mistake that no view of the launch shows.
Findings findings_beyond_views(const Analysis& analysis);

}  // namespace ww::viz
