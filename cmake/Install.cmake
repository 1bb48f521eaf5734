# What `cmake --install` and the packages hold. The folder is lib on every system, since the tool
# looks for the agent in ../lib.
include(CMakePackageConfigHelpers)

# The release takes the two components from different builds.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME libraries)
install(TARGETS agent LIBRARY DESTINATION lib)

install(TARGETS jfrview_jfr EXPORT jfrview LIBRARY DESTINATION lib)
install(DIRECTORY include/jfrview DESTINATION include)
install(EXPORT jfrview NAMESPACE jfrview:: FILE jfrviewConfig.cmake DESTINATION lib/cmake/jfrview)
write_basic_package_version_file(jfrviewConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/jfrviewConfigVersion.cmake DESTINATION lib/cmake/jfrview)

install(SCRIPT cmake/RegisterAgent.cmake)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tool)
install(TARGETS jfrview RUNTIME DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/jfrview.1 DESTINATION share/man/man1)
install(FILES ${PROJECT_BINARY_DIR}/jfrview.bash
  DESTINATION share/bash-completion/completions RENAME jfrview)
install(FILES ${PROJECT_BINARY_DIR}/_jfrview DESTINATION share/zsh/site-functions)

set(documents share/doc/jfrview)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE NOTICE DESTINATION ${documents})
install(DIRECTORY docs examples DESTINATION ${documents})

function(install_licence name file)
  install(FILES ${file} DESTINATION ${documents}/licences RENAME ${name}.txt)
endfunction()
install_licence(abseil ${abseil_source}/LICENSE)
install_licence(cjson ${cjson_source}/LICENSE)
install_licence(cpp-httplib ${httplib_source}/LICENSE)
install_licence(fmt ${fmt_source}/LICENSE.rst)
set(lgpl /usr/share/common-licenses/LGPL-2.1)
if(JFRVIEW_STATIC_TOOL AND EXISTS ${lgpl})
  install_licence(glibc ${lgpl})
endif()
install_licence(hdrhistogram ${hdr_source}/LICENSE.txt)
install_licence(lz4 ${lz4_source}/lib/LICENSE)
install_licence(re2 ${re2_source}/LICENSE)
file(READ ${re2_source}/util/rune.cc utf_notice)
string(REGEX REPLACE "\\*/\n.*" "*/\n" utf_notice "${utf_notice}")
file(WRITE ${PROJECT_BINARY_DIR}/utf_notice.txt "${utf_notice}")
install_licence(re2-utf ${PROJECT_BINARY_DIR}/utf_notice.txt)
install_licence(termpaint ${termpaint_source}/COPYING)
install_licence(zlib ${zlib_source}/LICENSE)
install_licence(zstd ${zstd_source}/LICENSE)
