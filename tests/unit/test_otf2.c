#include "suites.h"

void add_otf2_tests(TCase *tests) {
}
