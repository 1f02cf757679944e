// Hands C++ objects to the callbacks of keyvals and error handlers. An Owner's With() makes the object.
#include <deque>
#include <map>

namespace MPI {
namespace detail {

template <class Call> int guarded(Call call) {
    try {
        return call();
    } catch (...) {
        thrown() = std::current_exception();
        return MPI_ERR_OTHER;
    }
}

template <class Owner> struct Keyval {
    typedef int Copy(const Owner &, int, void *, void *, void *, bool &);
    typedef int Delete(Owner &, int, void *, void *);
    Copy *copy;
    Delete *remove;
    void *state;

    static int on_copy(int owner, int keyval, void *self, void *value, void *copy, int *flag) {
        const Keyval &it = *static_cast<Keyval *>(self);
        bool is_copied = false;
        int code = Owner::With(
            owner, [&](Owner &object) { return it.copy(object, keyval, it.state, value, copy, is_copied); });
        *flag = is_copied;
        return code;
    }

    static int on_delete(int owner, int keyval, void *value, void *self) {
        const Keyval &it = *static_cast<Keyval *>(self);
        return Owner::With(owner, [&](Owner &object) { return it.remove(object, keyval, value, it.state); });
    }

    // A keyval outlives Free_keyval, so these are kept to the end.
    template <class Function>
    static RH_INLINE int create(Function function, Copy *copy, Delete *remove, void *state) {
        static std::deque<Keyval> *all = new std::deque<Keyval>;
        all->push_back(Keyval{copy, remove, state});
        int keyval = MPI_KEYVAL_INVALID;
        check(function(copy ? on_copy : nullptr, remove ? on_delete : nullptr, &keyval, &all->back()));
        return keyval;
    }
};

template <class Owner> struct Stock_callbacks {
    static int NULL_COPY_FN(const Owner &, int, void *, void *, void *, bool &flag) {
        flag = false;
        return MPI_SUCCESS;
    }
    static int DUP_FN(const Owner &, int, void *, void *value, void *copy, bool &flag) {
        *static_cast<void **>(copy) = value;
        flag = true;
        return MPI_SUCCESS;
    }
    static int NULL_DELETE_FN(Owner &, int, void *, void *) { return MPI_SUCCESS; }
};

// C gives a handler no state, so it is found by the handle of its owner's handler.
template <class Owner, int (*Get_handler)(int, int *)> struct Handlers {
    typedef void Function(Owner &, int *, ...);

    static std::map<int, Function *> &all() {
        static std::map<int, Function *> *functions = new std::map<int, Function *>;
        return *functions;
    }

    static void on_error(int *owner, int *code, ...) {
        int handler = MPI_ERRHANDLER_NULL;
        Get_handler(*owner, &handler);
        Function *function = all()[handler];
        PMPI_Errhandler_free(&handler);
        Owner::With(*owner, [&](Owner &object) {
            function(object, code);
            return MPI_SUCCESS;
        });
    }

    template <class Create> static RH_INLINE Errhandler create(Create create_in_c, Function *function) {
        int handler = get<int>(create_in_c, on_error);
        all()[handler] = function;
        return handler;
    }
};

} // namespace detail
} // namespace MPI
