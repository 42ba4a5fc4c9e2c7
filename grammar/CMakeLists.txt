find_program(ANTLR4_TOOL antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
hint_find_library(antlr_runtime antlr4-runtime)

# The tool and the runtime must serialise grammars alike. That changed in 4.10, as did the generated code.
execute_process(COMMAND ${ANTLR4_TOOL} OUTPUT_VARIABLE banner)
string(REGEX MATCH "Version ([0-9.]+)" _ "${banner}")
set(tool_version "${CMAKE_MATCH_1}")
set(runtime_version 4.9)
if(EXISTS ${ANTLR4_INCLUDE_DIR}/Version.h)
  file(STRINGS ${ANTLR4_INCLUDE_DIR}/Version.h minor REGEX "define ANTLRCPP_VERSION_MINOR")
  string(REGEX MATCH "[0-9]+$" minor "${minor}")
  set(runtime_version 4.${minor})
endif()
string(REGEX MATCH "^4\\.[0-9]+" tool_series "${tool_version}")
if(NOT tool_series VERSION_EQUAL runtime_version AND
   NOT (runtime_version VERSION_EQUAL 4.9 AND tool_series VERSION_GREATER_EQUAL 4.7 AND tool_series VERSION_LESS 4.10))
  message(FATAL_ERROR "The ANTLR tool (${tool_version}) does not fit its C++ runtime (${runtime_version}).")
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/HintLexer.cpp ${generated}/HintParser.cpp ${generated}/HintLexer.h ${generated}/HintParser.h
  COMMAND ${ANTLR4_TOOL} -Werror -Dlanguage=Cpp -no-listener -package hint_grammar -o ${generated} Hint.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS Hint.g4)
add_library(hint_grammar STATIC ${generated}/HintLexer.cpp ${generated}/HintParser.cpp)
target_include_directories(hint_grammar SYSTEM PUBLIC ${generated} ${ANTLR4_INCLUDE_DIR})
target_compile_options(hint_grammar PRIVATE -w)
target_link_libraries(hint_grammar PUBLIC ${antlr_runtime})
if(runtime_version VERSION_LESS 4.10)
  target_compile_options(hint_grammar PUBLIC -fno-char8_t)
  target_link_libraries(hint_grammar PUBLIC uuid)
endif()
