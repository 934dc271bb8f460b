# The system's headers that nearly every file reads, parsed once for all the libraries. None of ours is among them, so
# that changing one rebuilds no more than includes it.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(ww_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(ww_precompiled PRIVATE ${fmt_library})
target_precompile_headers(ww_precompiled PRIVATE
    <fmt/core.h> <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional>
    <set> <span> <string> <unordered_map> <variant> <vector>)
