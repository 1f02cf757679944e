#include "suites.h"

void add_draft_tests(TCase *tests) {
}
