// The extension module `hint._core`. It only converts values and calls the runtime; the package's Python
// files give it its public shape, and hint/_core.pyi its types.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "runtime/base/lists.h"
#include "runtime/model/tagger.h"
#include "runtime/strategies/system.h"

namespace hint::python {

namespace nb = nanobind;
/// A model with the taggers that earlier calls have warmed up. Any number of threads may use it.
class LoadedModel {
 public:
  explicit LoadedModel(ModelRef model) : model_(std::move(model)) {}

  const Model& model() const { return *model_; }
  std::vector<StageResult> tag(Corpus& batch, const Request& request);

 private:
  ModelRef model_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Tagger>> idle_;
};

/// Each is defined in the file of its subject.
void bind_model(nb::module_& module);
void bind_spec(nb::module_& module);
void bind_decoder(nb::module_& module);
void bind_attributes(nb::module_& module);

}  // namespace hint::python
