/* Windows has neither mmap nor memfd_create, so configure would define nothing that the fold module asks for.
 */
