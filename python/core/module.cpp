#include "python/core/module.h"

#include "python/core/calls.h"
#include "runtime/base/version.h"

NB_MODULE(_core, module) {
  using namespace hint::python;
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const hint::Error& error) {
      set_error({error.diagnostic()});
    }
  });
  // A model in a global of the user's, or in a daemon thread, may well outlive the module.
  nb::set_leak_warnings(false);
  module.attr("version") = hint::version();
  bind_model(module);
  bind_spec(module);
  bind_decoder(module);
  bind_attributes(module);
}
