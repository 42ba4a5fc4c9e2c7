file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(hint ${sources})
hint_expose_folder(hint ${CMAKE_CURRENT_SOURCE_DIR})
hint_warnings(hint)
target_link_libraries(hint PRIVATE hint_driver hint_report hint_manual hint_editor hint_starter CLI11::CLI11)
set_target_properties(hint PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(completions ${PROJECT_BINARY_DIR}/completions)
file(MAKE_DIRECTORY ${completions})
add_custom_command(TARGET hint POST_BUILD
                   COMMAND hint completion bash > ${completions}/hint
                   COMMAND hint completion zsh > ${completions}/_hint
                   COMMAND hint completion fish > ${completions}/hint.fish)
