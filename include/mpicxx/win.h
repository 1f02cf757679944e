namespace MPI {

class Win : public detail::Handle<MPI_WIN_NULL>, public detail::Stock_callbacks<Win> {
public:
    typedef detail::Keyval<Win>::Copy Copy_attr_function;
    typedef detail::Keyval<Win>::Delete Delete_attr_function;
    typedef void Errhandler_function(Win &, int *, ...);
    typedef Errhandler_function Errhandler_fn;
    using Handle::Handle;
    template <class Call> static int With(int handle, Call call) {
        Win object(handle);
        return detail::guarded([&] { return call(object); });
    }

    static RH_INLINE Win Create(const void *base, Aint size, int unit, const Info &info,
                                const Intracomm &comm) {
        return detail::get<int>(MPI_Win_create, const_cast<void *>(base), size, unit, info, comm);
    }
    RH_INLINE void Free() { detail::check(MPI_Win_free(&handle_)); }
    RH_INLINE Group Get_group() const { return detail::get<int>(MPI_Win_get_group, handle_); }

    RH_INLINE void Put(const void *data, int count, const Datatype &type, int target, Aint start,
                       int target_count, const Datatype &target_type) const {
        detail::check(MPI_Put(data, count, type, target, start, target_count, target_type, handle_));
    }
    RH_INLINE void Get(void *data, int count, const Datatype &type, int target, Aint start, int target_count,
                       const Datatype &target_type) const {
        detail::check(MPI_Get(data, count, type, target, start, target_count, target_type, handle_));
    }
    RH_INLINE void Accumulate(const void *data, int count, const Datatype &type, int target, Aint start,
                              int target_count, const Datatype &target_type, const Op &op) const {
        detail::check(
            MPI_Accumulate(data, count, type, target, start, target_count, target_type, op, handle_));
    }

    RH_INLINE void Fence(int assertion) const { detail::check(MPI_Win_fence(assertion, handle_)); }
    RH_INLINE void Start(const Group &group, int assertion) const {
        detail::check(MPI_Win_start(group, assertion, handle_));
    }
    RH_INLINE void Complete() const { detail::check(MPI_Win_complete(handle_)); }
    RH_INLINE void Post(const Group &group, int assertion) const {
        detail::check(MPI_Win_post(group, assertion, handle_));
    }
    RH_INLINE void Wait() const { detail::check(MPI_Win_wait(handle_)); }
    RH_INLINE bool Test() const { return detail::get<int>(MPI_Win_test, handle_); }
    RH_INLINE void Lock(int kind, int target, int assertion) const {
        detail::check(MPI_Win_lock(kind, target, assertion, handle_));
    }
    RH_INLINE void Unlock(int target) const { detail::check(MPI_Win_unlock(target, handle_)); }

    RH_INLINE void Set_name(const char *name) const { detail::check(MPI_Win_set_name(handle_, name)); }
    RH_INLINE void Get_name(char *name, int &length) const {
        detail::check(MPI_Win_get_name(handle_, name, &length));
    }
    static RH_INLINE int Create_keyval(Copy_attr_function *copy, Delete_attr_function *remove, void *state) {
        return detail::Keyval<Win>::create(MPI_Win_create_keyval, copy, remove, state);
    }
    static RH_INLINE void Free_keyval(int &keyval) { detail::check(MPI_Win_free_keyval(&keyval)); }
    RH_INLINE void Set_attr(int keyval, const void *value) const {
        detail::check(MPI_Win_set_attr(handle_, keyval, const_cast<void *>(value)));
    }
    RH_INLINE bool Get_attr(int keyval, void *value) const {
        return detail::get<int>(MPI_Win_get_attr, handle_, keyval, value);
    }
    // MPI-2.0 printed it so, and LAM followed.
    RH_INLINE bool Get_attr(const Win &win, int keyval, void *value) const {
        return win.Get_attr(keyval, value);
    }
    RH_INLINE void Delete_attr(int keyval) const { detail::check(MPI_Win_delete_attr(handle_, keyval)); }
    static RH_INLINE Errhandler Create_errhandler(Errhandler_function *function) {
        return detail::Handlers<Win, PMPI_Win_get_errhandler>::create(MPI_Win_create_errhandler, function);
    }
    RH_INLINE void Set_errhandler(const Errhandler &handler) const {
        detail::check(MPI_Win_set_errhandler(handle_, handler));
    }
    RH_INLINE Errhandler Get_errhandler() const { return detail::get<int>(MPI_Win_get_errhandler, handle_); }
    RH_INLINE void Call_errhandler(int code) const {
        detail::check(MPI_Win_call_errhandler(handle_, code));
        detail::check(code);
    }
};

} // namespace MPI
