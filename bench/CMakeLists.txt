# Built only by `./dev bench`.
foreach(name cbc solvers tagging)
  add_executable(hint_bench_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  hint_warnings(hint_bench_${name})
  target_link_libraries(hint_bench_${name} PRIVATE hint_tagging Cbc::Cbc)
endforeach()
