namespace MPI {

class Group : public detail::Handle<MPI_GROUP_NULL> {
public:
    using Handle::Handle;
    RH_INLINE int Get_size() const { return detail::get<int>(MPI_Group_size, handle_); }
    RH_INLINE int Get_rank() const { return detail::get<int>(MPI_Group_rank, handle_); }
    static RH_INLINE void Translate_ranks(const Group &from, int count, const int ranks[], const Group &to,
                                          int translated[]) {
        detail::check(MPI_Group_translate_ranks(from, count, ranks, to, translated));
    }
    static RH_INLINE int Compare(const Group &a, const Group &b) {
        return detail::get<int>(MPI_Group_compare, a, b);
    }
    static RH_INLINE Group Union(const Group &a, const Group &b) {
        return detail::get<int>(MPI_Group_union, a, b);
    }
    static RH_INLINE Group Intersect(const Group &a, const Group &b) {
        return detail::get<int>(MPI_Group_intersection, a, b);
    }
    static RH_INLINE Group Difference(const Group &a, const Group &b) {
        return detail::get<int>(MPI_Group_difference, a, b);
    }
    RH_INLINE Group Incl(int count, const int ranks[]) const {
        return detail::get<int>(MPI_Group_incl, handle_, count, ranks);
    }
    RH_INLINE Group Excl(int count, const int ranks[]) const {
        return detail::get<int>(MPI_Group_excl, handle_, count, ranks);
    }
    RH_INLINE Group Range_incl(int count, const int ranges[][3]) const {
        return detail::get<int>(MPI_Group_range_incl, handle_, count, const_cast<int(*)[3]>(ranges));
    }
    RH_INLINE Group Range_excl(int count, const int ranges[][3]) const {
        return detail::get<int>(MPI_Group_range_excl, handle_, count, const_cast<int(*)[3]>(ranges));
    }
    RH_INLINE void Free() { detail::check(MPI_Group_free(&handle_)); }
};

} // namespace MPI
