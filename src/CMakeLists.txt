warpwatch_library(base USES fmt::fmt Threads::Threads ${CMAKE_DL_LIBS} PRIVATE spdlog::spdlog)
warpwatch_library(capture USES ww_base PRIVATE nlohmann_json::nlohmann_json PkgConfig::zstd ZLIB::ZLIB)
warpwatch_library(ptx USES ww_base)
warpwatch_library(kernel USES ww_ptx ww_capture)
warpwatch_library(compile USES ww_base)
warpwatch_library(probe USES ww_kernel)
warpwatch_library(gpu USES ww_probe)
warpwatch_library(sim USES ww_kernel PRIVATE nlohmann_json::nlohmann_json)
# A frame's bytes are read as whatever type an instruction names, and the lane loops are there to be vectorized.
target_compile_options(ww_sim PRIVATE -fno-strict-aliasing -fno-math-errno -fno-trapping-math)
set_source_files_properties(sim/isa/vectorized.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_UNITY_BUILD_INCLUSION ON)
warpwatch_library(record USES ww_compile ww_gpu ww_sim PRIVATE nlohmann_json::nlohmann_json)
warpwatch_library(analysis USES ww_capture)
warpwatch_library(export USES ww_analysis PRIVATE nlohmann_json::nlohmann_json)
if(WARPWATCH_VIZ)
    set(left_out "no_drawing")
else()
    set(left_out "drawing/.*")
endif()
warpwatch_library(cli EXCEPT "/cli/(main|${left_out})\\.cpp$"
                  USES ww_record ww_export $<$<BOOL:${WARPWATCH_VIZ}>:ww_window>
                  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(ww_cli PUBLIC WARPWATCH_VIZ=$<BOOL:${WARPWATCH_VIZ}>)

# What a user's program loads.
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
add_library(warpwatch_runtime MODULE ${runtime_sources})
target_link_libraries(warpwatch_runtime PRIVATE ww_record)
set_target_properties(warpwatch_runtime PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpwatch)

add_executable(warpwatch cli/main.cpp)
add_dependencies(warpwatch warpwatch_runtime)
target_link_libraries(warpwatch PRIVATE ww_cli)
