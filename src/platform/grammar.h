/* The elements and attributes of SimGrid's platform format, version 4.1. */
#ifndef RH_PLATFORM_GRAMMAR_H
#define RH_PLATFORM_GRAMMAR_H

#include "platform/document.h"

/* Checks every element's place, attributes and values. Values are rewritten in one spelling, with quantities
 * in base units and profile files by their path from the root, so that later code and SimGrid read them
 * alike. */
bool rh_grammar_check(rh_document *document, GError **error);

/* Sets an error at an element, or at its attribute if that is not NULL; is false. */
#define rh_refuse_element(error, document, element, attribute, ...) \
    rh_refuse(error, rh_document_place(document, element, attribute), __VA_ARGS__)

#endif
