#include "suites.h"

void add_native_tests(TCase *tests) {
}
