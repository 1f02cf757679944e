dnl Finds the MPIs that a recorder is built for.
