# Built only by `./dev bench`, and only where CBC is installed.
pkg_check_modules(CBC QUIET IMPORTED_TARGET cbc)
if(CBC_FOUND)
  add_executable(hint_bench_cbc EXCLUDE_FROM_ALL against_cbc.cpp)
  hint_warnings(hint_bench_cbc)
  target_link_libraries(hint_bench_cbc PRIVATE hint_model PkgConfig::CBC)
endif()
