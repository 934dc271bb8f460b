add_executable(bench_probe_cost probe_cost.cpp)
target_link_libraries(bench_probe_cost PRIVATE ww_record)

add_executable(bench_model_error model_error.cpp)
target_link_libraries(bench_model_error PRIVATE ww_test_support)

add_executable(bench_counters counters.cpp)
target_link_libraries(bench_counters PRIVATE ww_test_support)

find_package(OpenCL QUIET)
if(OpenCL_FOUND)
    add_executable(bench_simulator simulator.cpp)
    target_link_libraries(bench_simulator PRIVATE ww_record OpenCL::OpenCL)
    target_compile_definitions(bench_simulator PRIVATE WARPWATCH_PEERS="${CMAKE_CURRENT_SOURCE_DIR}/peers.cl")
endif()

if(WARPWATCH_VIZ)
    add_executable(bench_window window.cpp)
    target_link_libraries(bench_window PRIVATE ww_cli)
endif()

add_executable(bench_calibrate calibration/main.cpp calibration/bench.cpp calibration/pipes.cpp calibration/memory.cpp)
target_link_libraries(bench_calibrate PRIVATE ww_record)

add_executable(bench_scale scale.cpp)
target_link_libraries(bench_scale PRIVATE ww_capture)
add_dependencies(bench_scale warpwatch)
