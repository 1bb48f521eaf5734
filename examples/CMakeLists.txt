foreach(example histogram write_event drop_events)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE jfrview::jfr)
endforeach()
