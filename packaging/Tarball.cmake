# CPack runs this on the staged files.
if(CPACK_GENERATOR STREQUAL "TGZ")
    set(stage ${CPACK_TEMPORARY_DIRECTORY})
    set(has_figures ${CPACK_WARPWATCH_VIZ})
    include(${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake)
endif()
