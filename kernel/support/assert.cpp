#include "support/assert.h"

#include <cstdlib>

#include "support/text.h"

namespace orrery::support {

void fail_assertion(const char* message, const char* file, int line) {
  print_error(absl::InternalError(cat(file, ":", line, ": broken invariant: ", message)));
  std::abort();
}

}  // namespace orrery::support
