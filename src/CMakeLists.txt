warpwatch_library(base USES ${fmt_library} Threads::Threads ${CMAKE_DL_LIBS} PRIVATE ${spdlog_library})
warpwatch_library(capture USES ww_base PRIVATE nlohmann_json::nlohmann_json PkgConfig::zstd ZLIB::ZLIB)
warpwatch_library(ptx USES ww_base)
warpwatch_library(kernel USES ww_ptx ww_capture)
warpwatch_library(source USES ww_base)
warpwatch_library(compile USES ww_source)
warpwatch_library(probe USES ww_kernel)
warpwatch_library(gpu USES ww_probe)
warpwatch_library(sim USES ww_kernel PRIVATE nlohmann_json::nlohmann_json)
# A frame's bytes are read as whatever type an instruction names, and the lane loops are there to be vectorized.
target_compile_options(ww_sim PRIVATE -fno-strict-aliasing)
target_include_directories(ww_sim SYSTEM PRIVATE ${XBYAK_INCLUDE_DIR})
set_source_files_properties(sim/isa/vectorized.cpp sim/isa/tensor_core.cpp
                            PROPERTIES COMPILE_OPTIONS -O3 SKIP_UNITY_BUILD_INCLUSION ON
                            SKIP_PRECOMPILE_HEADERS ON)
warpwatch_library(debug USES ww_kernel PRIVATE ww_source PkgConfig::dwarf)
warpwatch_library(image USES ww_base PRIVATE ww_debug PkgConfig::dwarf PkgConfig::zstd PkgConfig::lz4)
warpwatch_library(replay USES ww_sim ww_debug ww_source)
warpwatch_library(race USES ww_capture)
warpwatch_library(check USES ww_sim ww_race ww_source ww_signature)
warpwatch_library(notation USES ww_capture)
warpwatch_library(request USES ww_notation ww_kernel ww_compile PRIVATE nlohmann_json::nlohmann_json)
warpwatch_library(signature USES ww_kernel ww_compile)
warpwatch_library(target USES ww_request ww_signature ww_image)
warpwatch_library(plan USES ww_request ww_signature)
warpwatch_library(spool USES ww_target)
warpwatch_library(session USES ww_target ww_signature ww_gpu ww_replay ww_check)
warpwatch_library(record USES ww_session ww_plan ww_spool)
warpwatch_library(analysis USES ww_capture ww_source)
warpwatch_library(export USES ww_analysis PRIVATE nlohmann_json::nlohmann_json)
warpwatch_library(course USES ww_base PRIVATE nlohmann_json::nlohmann_json)
if(WARPWATCH_VIZ)
    set(left_out "no_drawing")
else()
    set(left_out "drawing/.*")
endif()
warpwatch_library(cli EXCEPT "/cli/(main|${left_out})\\.cpp$"
                  USES ww_record ww_export ww_course $<$<BOOL:${WARPWATCH_VIZ}>:ww_window>
                  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(ww_cli PUBLIC WARPWATCH_VIZ=$<BOOL:${WARPWATCH_VIZ}>)

# What a user's program loads.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
add_library(warpwatch_runtime MODULE ${runtime_sources})
target_link_libraries(warpwatch_runtime PRIVATE ww_session ww_spool nlohmann_json::nlohmann_json)
target_precompile_headers(warpwatch_runtime REUSE_FROM ww_precompiled)

# What it takes for the driver. A name that it does not define is looked for in what it depends on, and at run time
# a link makes that the real driver. It is loaded into anything, so it brings no C++ library and no sanitizer.
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
add_library(warpwatch_driver SHARED ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
add_library(warpwatch_forward MODULE forward/forward.cpp)
target_include_directories(warpwatch_forward PRIVATE .)
target_compile_options(warpwatch_forward PRIVATE -fno-exceptions -fno-threadsafe-statics -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
target_link_options(warpwatch_forward PRIVATE -fno-sanitize=all -nodefaultlibs LINKER:-soname,libcuda.so.1,-Bsymbolic,--no-as-needed,--enable-new-dtags)
target_link_libraries(warpwatch_forward PRIVATE warpwatch_driver c ${CMAKE_DL_LIBS})
set_target_properties(warpwatch_forward PROPERTIES INSTALL_RPATH $ORIGIN)

# What a script takes for the driver in the simulator.
file(GLOB stand_in_sources CONFIGURE_DEPENDS stand_in/*.cpp)
add_library(warpwatch_stand_in MODULE ${stand_in_sources})
target_include_directories(warpwatch_stand_in PRIVATE .)
target_link_options(warpwatch_stand_in PRIVATE LINKER:-soname,libcuda.so.1,-Bsymbolic)
target_link_libraries(warpwatch_stand_in PRIVATE ${CMAKE_DL_LIBS})

set_target_properties(warpwatch_runtime warpwatch_forward warpwatch_driver warpwatch_stand_in
                      PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpwatch)

# These run once a command, or once a launch, on little data. At -O1 they compile in three quarters of the time.
if(NOT WARPWATCH_SANITIZE)
    foreach(folder cli compile course debug gpu image notation record request session signature source spool target)
        target_compile_options(ww_${folder} PRIVATE $<$<CONFIG:Release>:-O1>)
    endforeach()
endif()

add_executable(warpwatch cli/main.cpp)
add_dependencies(warpwatch warpwatch_runtime warpwatch_forward warpwatch_stand_in)
target_link_libraries(warpwatch PRIVATE ww_cli)
