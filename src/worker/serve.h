#pragma once

namespace scanbench {

// The main function of the worker process, which does all the GPU work.
int worker_main();

}  // namespace scanbench
