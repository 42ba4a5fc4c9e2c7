// Sets up the process's heap for streams of batches. A library must leave this to its host.
#pragma once

namespace hint::cli {

void prepare_heap();

}  // namespace hint::cli
