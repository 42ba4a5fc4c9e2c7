find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
hint_expose_folder(_core ${CMAKE_CURRENT_SOURCE_DIR}/core)
hint_warnings(_core)
target_link_libraries(_core PRIVATE hint_driver hint_report)
# Another module in the process may bring an LLVM of its own.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

install(TARGETS _core LIBRARY DESTINATION hint COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY hint DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
