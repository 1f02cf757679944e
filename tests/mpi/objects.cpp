// A C++ program that starts and ends MPI in a static object, outside main.
#include <mpi.h>

#include <iostream>
#include <numeric>
#include <vector>

namespace {

struct Session {
    int rank = 0, size = 0;

    Session() noexcept {
        MPI_Init(nullptr, nullptr);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
    }
    ~Session() {
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Finalize();
    }
};

const Session session;

} // namespace

int main() {
    std::vector<double> values(100, session.rank);
    const int next = (session.rank + 1) % session.size,
              previous = (session.rank + session.size - 1) % session.size;
    MPI_Sendrecv_replace(values.data(), 100, MPI_DOUBLE, next, 0, previous, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    if (std::accumulate(values.begin(), values.end(), 0.0) != 100.0 * previous)
        MPI_Abort(MPI_COMM_WORLD, 99);
    if (session.rank == 0)
        std::cout << "passed\n";
}
