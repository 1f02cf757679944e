// Handles, exceptions and info objects.
#include <exception>
#include <vector>

// So that a message about a call names the program's line.
#define RH_INLINE inline __attribute__((always_inline))

namespace MPI {

typedef MPI_Aint Aint;
typedef MPI_Offset Offset;
typedef MPI_Fint Fint;

class Exception {
public:
    Exception(int code = MPI_SUCCESS) : code_(code) {
        int length = 0;
        PMPI_Error_class(code, &class_);
        PMPI_Error_string(code, text_, &length);
    }
    int Get_error_code() const { return code_; }
    int Get_error_class() const { return class_; }
    const char *Get_error_string() const { return text_; }

private:
    int code_, class_;
    char text_[MPI_MAX_ERROR_STRING];
};

namespace detail {

// What a callback has thrown waits here until the library has returned.
inline std::exception_ptr &thrown() {
    static thread_local std::exception_ptr pending;
    return pending;
}

inline void check(int code) {
    std::exception_ptr pending = thrown();
    thrown() = nullptr;
    if (pending)
        std::rethrow_exception(pending);
    if (code != MPI_SUCCESS && rehearse_must_throw())
        throw Exception(code);
}

// Calls a function whose last parameter is its result.
template <class Result, class Function, class... Arguments>
RH_INLINE Result get(Function function, Arguments... arguments) {
    Result result = Result();
    check(function(arguments..., &result));
    return result;
}

// Every handle is an int, and an array of objects is an array of handles.
template <int Null> class Handle {
public:
    constexpr Handle(int handle = Null) : handle_(handle) {}
    operator int() const { return handle_; }

protected:
    int handle_;
};

inline int *handles(const void *objects) { return static_cast<int *>(const_cast<void *>(objects)); }
inline std::vector<int> flags(const bool *values, int count) {
    return std::vector<int>(values, values + count);
}

} // namespace detail

class Errhandler : public detail::Handle<MPI_ERRHANDLER_NULL> {
public:
    using Handle::Handle;
    RH_INLINE void Free() { detail::check(MPI_Errhandler_free(&handle_)); }
};

class Info : public detail::Handle<MPI_INFO_NULL> {
public:
    using Handle::Handle;
    static RH_INLINE Info Create() { return detail::get<int>(MPI_Info_create); }
    RH_INLINE Info Dup() const { return detail::get<int>(MPI_Info_dup, handle_); }
    RH_INLINE void Free() { detail::check(MPI_Info_free(&handle_)); }
    RH_INLINE void Set(const char *key, const char *value) {
        detail::check(MPI_Info_set(handle_, key, value));
    }
    RH_INLINE void Delete(const char *key) { detail::check(MPI_Info_delete(handle_, key)); }
    RH_INLINE bool Get(const char *key, int room, char *value) const {
        return detail::get<int>(MPI_Info_get, handle_, key, room, value);
    }
    RH_INLINE bool Get_valuelen(const char *key, int &length) const {
        return detail::get<int>(MPI_Info_get_valuelen, handle_, key, &length);
    }
    RH_INLINE int Get_nkeys() const { return detail::get<int>(MPI_Info_get_nkeys, handle_); }
    RH_INLINE void Get_nthkey(int index, char *key) const {
        detail::check(MPI_Info_get_nthkey(handle_, index, key));
    }
};

} // namespace MPI
