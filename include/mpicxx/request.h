// Statuses and requests.
namespace MPI {

class Status {
public:
    Status() : status_() {}
    Status(const MPI_Status &status) : status_(status) {}
    operator MPI_Status &() { return status_; }
    operator const MPI_Status &() const { return status_; }

    int Get_source() const { return status_.MPI_SOURCE; }
    int Get_tag() const { return status_.MPI_TAG; }
    int Get_error() const { return status_.MPI_ERROR; }
    void Set_source(int source) { status_.MPI_SOURCE = source; }
    void Set_tag(int tag) { status_.MPI_TAG = tag; }
    void Set_error(int error) { status_.MPI_ERROR = error; }
    RH_INLINE int Get_count(const Datatype &type) const {
        return detail::get<int>(MPI_Get_count, &status_, type);
    }
    RH_INLINE int Get_elements(const Datatype &type) const {
        return detail::get<int>(MPI_Get_elements, &status_, type);
    }
    RH_INLINE bool Is_cancelled() const { return detail::get<int>(MPI_Test_cancelled, &status_); }
    RH_INLINE void Set_elements(const Datatype &type, int count) {
        detail::check(MPI_Status_set_elements(&status_, type, count));
    }
    RH_INLINE void Set_cancelled(bool is_cancelled) {
        detail::check(MPI_Status_set_cancelled(&status_, is_cancelled));
    }

private:
    MPI_Status status_;
};

namespace detail {

// A parameter that takes a Status, an array of them, or nothing.
struct Statuses {
    MPI_Status *start;
    Statuses(Status *array = nullptr)
        : start(array ? reinterpret_cast<MPI_Status *>(array) : MPI_STATUS_IGNORE) {}
    Statuses(Status &status) : Statuses(&status) {}
};

// Calls a function whose last parameters are a result and statuses.
template <class Function, class... Arguments>
RH_INLINE int test(Statuses statuses, Function function, Arguments... arguments) {
    int result = 0;
    check(function(arguments..., &result, statuses.start));
    return result;
}

} // namespace detail

class Request : public detail::Handle<MPI_REQUEST_NULL> {
public:
    using Handle::Handle;
    RH_INLINE void Wait(detail::Statuses status = {}) { detail::check(MPI_Wait(&handle_, status.start)); }
    RH_INLINE bool Test(detail::Statuses status = {}) { return detail::test(status, MPI_Test, &handle_); }
    RH_INLINE bool Get_status(detail::Statuses status = {}) const {
        return detail::test(status, MPI_Request_get_status, handle_);
    }
    RH_INLINE void Free() { detail::check(MPI_Request_free(&handle_)); }
    RH_INLINE void Cancel() const { detail::check(MPI_Cancel(detail::handles(this))); }
    static RH_INLINE int Waitany(int count, Request requests[], detail::Statuses status = {}) {
        return detail::test(status, MPI_Waitany, count, detail::handles(requests));
    }
    static RH_INLINE bool Testany(int count, Request requests[], int &index, detail::Statuses status = {}) {
        return detail::test(status, MPI_Testany, count, detail::handles(requests), &index);
    }
    static RH_INLINE void Waitall(int count, Request requests[], detail::Statuses statuses = {}) {
        detail::check(MPI_Waitall(count, detail::handles(requests), statuses.start));
    }
    static RH_INLINE bool Testall(int count, Request requests[], detail::Statuses statuses = {}) {
        return detail::test(statuses, MPI_Testall, count, detail::handles(requests));
    }
    static RH_INLINE int Waitsome(int count, Request requests[], int indices[],
                                  detail::Statuses statuses = {}) {
        int done = 0;
        detail::check(MPI_Waitsome(count, detail::handles(requests), &done, indices, statuses.start));
        return done;
    }
    static RH_INLINE int Testsome(int count, Request requests[], int indices[],
                                  detail::Statuses statuses = {}) {
        int done = 0;
        detail::check(MPI_Testsome(count, detail::handles(requests), &done, indices, statuses.start));
        return done;
    }
};

class Prequest : public Request {
public:
    using Request::Request;
    Prequest(const Request &request = Request()) : Request(request) {}
    RH_INLINE void Start() { detail::check(MPI_Start(&handle_)); }
    static RH_INLINE void Startall(int count, Prequest requests[]) {
        detail::check(MPI_Startall(count, detail::handles(requests)));
    }
};

class Grequest : public Request {
public:
    typedef int Query_function(void *state, Status &status);
    typedef int Free_function(void *state);
    typedef int Cancel_function(void *state, bool is_complete);
    using Request::Request;
    Grequest(const Request &request = Request()) : Request(request) {}
    static RH_INLINE Grequest Start(Query_function *query, Free_function *free, Cancel_function *cancel,
                                    void *state) {
        return detail::get<int>(MPI_Grequest_start, on_query, on_free, on_cancel,
                                new Callbacks{query, free, cancel, state});
    }
    RH_INLINE void Complete() { detail::check(MPI_Grequest_complete(handle_)); }

private:
    struct Callbacks {
        Query_function *query;
        Free_function *free;
        Cancel_function *cancel;
        void *state;
    };
    static int on_query(void *self, MPI_Status *status) {
        const Callbacks &it = *static_cast<Callbacks *>(self);
        return detail::guarded([&] { return it.query(it.state, *reinterpret_cast<Status *>(status)); });
    }
    static int on_free(void *self) {
        Callbacks it = *static_cast<Callbacks *>(self);
        delete static_cast<Callbacks *>(self);
        return detail::guarded([&] { return (*it.free)(it.state); });
    }
    static int on_cancel(void *self, int is_complete) {
        const Callbacks &it = *static_cast<Callbacks *>(self);
        return detail::guarded([&] { return it.cancel(it.state, is_complete); });
    }
};

} // namespace MPI
