# Gives jfrview::jfr to a project that has this one through FetchContent or add_subdirectory.
# It is built apart, so that our flags, our target names and our Abseil stay out of that project.
include(ExternalProject)
include(ProcessorCount)
ProcessorCount(processors)

set(folder ${PROJECT_BINARY_DIR}/library)
set(library ${folder}/libjfrview_jfr.so.1)
set(settings -DJFRVIEW_LIBRARY_ONLY=ON)
foreach(name TOOLCHAIN_FILE MAKE_PROGRAM C_COMPILER CXX_COMPILER C_FLAGS CXX_FLAGS)
  if(CMAKE_${name})
    list(APPEND settings "-DCMAKE_${name}=${CMAKE_${name}}")
  endif()
endforeach()
# A generator of several configurations would put the library in a folder for each.
string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")
ExternalProject_Add(jfrview_library
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${folder}
  CMAKE_GENERATOR ${generator}
  CMAKE_ARGS ${settings}
  BUILD_COMMAND ${CMAKE_COMMAND} --build . --parallel ${processors}
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS ${library}
  INSTALL_COMMAND "")

add_library(jfrview::jfr SHARED IMPORTED GLOBAL)
add_dependencies(jfrview::jfr jfrview_library)
set_target_properties(jfrview::jfr PROPERTIES
  IMPORTED_LOCATION ${library}
  IMPORTED_SONAME libjfrview_jfr.so.1
  INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include
  INTERFACE_COMPILE_FEATURES cxx_std_20)
