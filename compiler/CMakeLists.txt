hint_component(syntax PUBLIC hint_base PRIVATE hint_grammar nlohmann_json::nlohmann_json)
hint_component(automata PUBLIC hint_program)
hint_component(lower PUBLIC hint_automata)
hint_component(analysis PUBLIC hint_lower)
hint_component(libraries PUBLIC hint_base PRIVATE hint_data PkgConfig::RE2)
hint_component(sema PUBLIC hint_syntax hint_lower hint_libraries PRIVATE hint_stdlib PkgConfig::RE2)
hint_component(driver PUBLIC hint_sema hint_analysis)

# The tools stand on both the compiler and the runtime.
hint_component(manual PUBLIC hint_driver hint_report PRIVATE PkgConfig::RE2)
hint_component(editor PUBLIC hint_driver PRIVATE hint_manual)
hint_component(starter PUBLIC hint_formats PRIVATE PkgConfig::RE2)
