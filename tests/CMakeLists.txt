include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(ww_test_support STATIC ${support})
target_include_directories(ww_test_support PUBLIC .)
target_link_libraries(ww_test_support PUBLIC ww_record ww_analysis GTest::gmock PRIVATE PkgConfig::zstd)
target_compile_options(ww_test_support PUBLIC -O0)

add_library(ww_fuzz_targets STATIC fuzz/targets.cpp fuzz/seeds.cpp fuzz/mutations.cpp)
target_link_libraries(ww_fuzz_targets PUBLIC ww_cli ww_test_support PRIVATE ZLIB::ZLIB)
add_library(ww_fuzz_entry OBJECT fuzz/entry.cpp)
target_link_libraries(ww_fuzz_entry PUBLIC ww_fuzz_targets)
if(WARPWATCH_SANITIZE MATCHES fuzzer)
    add_executable(warpwatch_fuzz)
    target_link_libraries(warpwatch_fuzz PRIVATE ww_fuzz_entry -fsanitize=fuzzer)
endif()

add_library(mock_driver MODULE mock/driver.cpp)
target_link_libraries(mock_driver PRIVATE ww_sim ww_image)
target_link_options(mock_driver PRIVATE LINKER:-Bsymbolic,--exclude-libs,ALL)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mock)
add_executable(mock_client mock/client.cpp)
target_link_libraries(mock_client PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# tests/FOLDER/NAME_test.cpp tests FOLDER/NAME.cpp.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
if(NOT WARPWATCH_VIZ)
    list(FILTER sources EXCLUDE REGEX "/tests/(scene|paint|views|window)/")
endif()
add_executable(warpwatch_tests ${sources})
target_link_libraries(warpwatch_tests PRIVATE ww_test_support GTest::gmock_main nlohmann_json::nlohmann_json)
target_link_libraries(warpwatch_tests PRIVATE ww_fuzz_targets)
target_precompile_headers(warpwatch_tests PRIVATE <gmock/gmock.h> <fmt/core.h> <filesystem>)
add_dependencies(warpwatch_tests warpwatch mock_driver mock_client)
if(CUDA_INCLUDE_DIR)
    target_include_directories(warpwatch_tests SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
endif()
gtest_discover_tests(warpwatch_tests DISCOVERY_MODE PRE_TEST
                     PROPERTIES TIMEOUT 900 ENVIRONMENT WARPWATCH_CACHE=${PROJECT_BINARY_DIR}/test-cache)

if(WARPWATCH_VIZ AND NOT WARPWATCH_SANITIZE)
    # scripts/test makes that environment.
    foreach(part commands record notebook)
        add_test(NAME Python.${part} COMMAND ${PROJECT_BINARY_DIR}/numba/bin/python3 -B -m pytest -q -p no:cacheprovider
                                             ${CMAKE_CURRENT_SOURCE_DIR}/python/test_${part}.py)
        set_tests_properties(Python.${part} PROPERTIES TIMEOUT 900
            ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/python;WARPWATCH_CACHE=${PROJECT_BINARY_DIR}/test-cache"
            ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})
    endforeach()
endif()

foreach(tool record_fixtures record_times launch_counted)
    add_executable(${tool} tools/${tool}.cpp)
    target_link_libraries(${tool} PRIVATE ww_test_support)
endforeach()
