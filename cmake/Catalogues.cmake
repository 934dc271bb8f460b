# Each po/LANGUAGE.po is compiled to where the program looks for it. 
file(GLOB catalogues CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/po/*.po)
foreach(catalogue ${catalogues})
    find_program(MSGFMT msgfmt REQUIRED)
    cmake_path(GET catalogue STEM language)
    set(folder share/warpwatch/locale/${language}/LC_MESSAGES)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    add_custom_command(OUTPUT ${folder}/warpwatch.mo DEPENDS ${catalogue}
                       COMMAND ${MSGFMT} --check --output-file=${folder}/warpwatch.mo ${catalogue})
    add_custom_target(catalogue_${language} DEPENDS ${folder}/warpwatch.mo)
    add_dependencies(warpwatch catalogue_${language})
    install(FILES ${PROJECT_BINARY_DIR}/${folder}/warpwatch.mo DESTINATION ${folder})
endforeach()
