# The tools stand on both the compiler and the runtime.
hint_component(manual PUBLIC hint_driver hint_report PRIVATE PkgConfig::RE2)
hint_component(editor PUBLIC hint_driver PRIVATE hint_manual)
hint_component(starter PUBLIC hint_formats PRIVATE PkgConfig::RE2)
