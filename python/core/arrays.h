// Matrices of doubles, to NumPy and from it.
#pragma once

#include <nanobind/ndarray.h>

#include "python/core/module.h"

namespace hint::python {

using Matrix = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

inline nb::object as_array(const std::vector<double>& values, size_t width) {
  return nb::ndarray<nb::numpy, double>(const_cast<double*>(values.data()), {values.size() / width, width})
      .cast(nb::rv_policy::copy);
}

}  // namespace hint::python
