#include "mpi/attributes.h"

#include "mpi/comm.h"
#include "mpi/errors.h"
#include "mpi/link.h"
#include "mpi/type.h"

#include <limits.h>
#include <stdlib.h>

typedef struct {
    rh_mpi_object object;
    rh_mpi_kind owners;
    MPI_Copy_function *copy;
    MPI_Delete_function *delete;
    void *state;
} key;

typedef struct rh_mpi_attribute {
    key *key;
    void *value;
    struct rh_mpi_attribute *older;
} attribute;

int MPIR_Dup_fn(int object, int keyval, void *state, void *value, void *copy, int *is_copied) {
    *(void **)copy = value;
    *is_copied = 1;
    return MPI_SUCCESS;
}

static bool create_key(key model, int *keyval) {
    key *created = rh_mpi_new(RH_MPI_KEYVAL, sizeof *created, NULL);
    model.object = created->object;
    *created = model;
    *keyval = rh_mpi_hand_out(created);
    return true;
}

static key *take_key(int keyval, rh_mpi_kind owners) {
    key *found = rh_mpi_take(RH_MPI_KEYVAL, keyval, MPI_ERR_KEYVAL, "keyval that the program may change");
    bool fits = found != NULL && rh_mpi_require(found->owners == owners, MPI_ERR_KEYVAL,
                                                "the keyval is for another kind of object");
    return fits ? found : NULL;
}

static attribute **link_to(rh_mpi_attributes *attributes, const key *sought) {
    while (*attributes != NULL && (*attributes)->key != sought)
        attributes = &(*attributes)->older;
    return attributes;
}

static void insert(attribute **link, key *its_key, void *value) {
    *link = rh_mpi_duplicate(&(attribute){rh_mpi_hold(its_key), value, *link}, 1, sizeof(attribute));
}

/* The callback may change the list. */
static bool delete_attribute(rh_mpi_attributes *attributes, int owner, key *its_key) {
    if (its_key == NULL)
        return false;
    const attribute *found = *link_to(attributes, its_key);
    if (found == NULL)
        return true;
    int code = its_key->delete != NULL
                   ? its_key->delete (owner, its_key->object.handle, found->value, its_key->state)
                   : MPI_SUCCESS;
    if (code != MPI_SUCCESS)
        return rh_mpi_fail(code, "an attribute's delete callback returned %d", code);
    attribute **link = link_to(attributes, its_key);
    attribute *deleted = *link;
    if (deleted != NULL) {
        *link = deleted->older;
        free(deleted);
        rh_mpi_release(its_key);
    }
    return true;
}

static bool set_attribute(rh_mpi_attributes *attributes, int owner, key *its_key, void *value) {
    bool is_set = delete_attribute(attributes, owner, rh_mpi_hold(its_key));
    if (is_set)
        insert(attributes, its_key, value);
    rh_mpi_release(its_key);
    return is_set;
}

static bool get_attribute(rh_mpi_attributes *attributes, const key *its_key, void *value, int *flag) {
    const attribute *found = *link_to(attributes, its_key);
    *flag = found != NULL;
    if (found != NULL)
        *(void **)value = found->value;
    return its_key != NULL;
}

bool rh_mpi_attributes_copy(rh_mpi_attributes original, int owner, rh_mpi_attributes *copy) {
    for (const attribute *each = original; each != NULL; each = each->older) {
        key *its_key = each->key;
        void *value = NULL;
        int is_copied = 0;
        int code = its_key->copy != NULL ? its_key->copy(owner, its_key->object.handle, its_key->state,
                                                         each->value, &value, &is_copied)
                                         : MPI_SUCCESS;
        if (code != MPI_SUCCESS)
            return rh_mpi_fail(code, "an attribute's copy callback returned %d", code);
        if (is_copied) {
            insert(copy, its_key, value);
            copy = &(*copy)->older;
        }
    }
    return true;
}

bool rh_mpi_attributes_clear(rh_mpi_attributes *attributes, int owner) {
    while (*attributes != NULL) {
        if (!delete_attribute(attributes, owner, (*attributes)->key))
            return false;
    }
    return true;
}

bool rh_mpi_comm_create_keyval(MPI_Copy_function *copy_fn, MPI_Delete_function *delete_fn, int *newkeyval,
                               void *state) {
    return create_key((key){.owners = RH_MPI_COMM, copy_fn, delete_fn, state}, newkeyval);
}

bool rh_mpi_comm_free_keyval(int *freed_keyval) {
    return rh_mpi_free_handle(take_key(*freed_keyval, RH_MPI_COMM), freed_keyval, MPI_ERR_KEYVAL);
}

bool rh_mpi_comm_set_attr(rh_mpi_comm *comm, int keyval, void *value) {
    return set_attribute(&comm->attributes, comm->object.handle, take_key(keyval, RH_MPI_COMM), value);
}

static int *predefined_value(int keyval) {
    static int values[] = {INT_MAX, MPI_PROC_NULL, MPI_ANY_SOURCE, true, 0};
    switch (keyval) {
    case MPI_TAG_UB:
        return &values[0];
    case MPI_HOST:
        return &values[1];
    case MPI_IO:
        return &values[2];
    case MPI_WTIME_IS_GLOBAL:
        return &values[3];
    case MPI_APPNUM:
        return &values[4];
    case MPI_UNIVERSE_SIZE:
        return &rh_mpi_world.size;
    case MPI_LASTUSEDCODE:
        return rh_mpi_last_used_code();
    default:
        return NULL;
    }
}

bool rh_mpi_comm_get_attr(rh_mpi_comm *comm, int keyval, void *valueout, int *flag) {
    int *value = predefined_value(keyval);
    if (value == NULL)
        return get_attribute(&comm->attributes, take_key(keyval, RH_MPI_COMM), valueout, flag);
    *(int **)valueout = value;
    *flag = true;
    return true;
}

bool rh_mpi_comm_delete_attr(rh_mpi_comm *comm, int keyval) {
    return delete_attribute(&comm->attributes, comm->object.handle, take_key(keyval, RH_MPI_COMM));
}

bool rh_mpi_type_create_keyval(MPI_Copy_function *copy_fn, MPI_Delete_function *delete_fn, int *newkeyval,
                               void *state) {
    return create_key((key){.owners = RH_MPI_TYPE, copy_fn, delete_fn, state}, newkeyval);
}

bool rh_mpi_type_free_keyval(int *freed_keyval) {
    return rh_mpi_free_handle(take_key(*freed_keyval, RH_MPI_TYPE), freed_keyval, MPI_ERR_KEYVAL);
}

bool rh_mpi_type_set_attr(rh_mpi_type *type, int keyval, void *value) {
    return set_attribute(&type->attributes, type->object.handle, take_key(keyval, RH_MPI_TYPE), value);
}

bool rh_mpi_type_get_attr(rh_mpi_type *type, int keyval, void *valueout, int *flag) {
    return get_attribute(&type->attributes, take_key(keyval, RH_MPI_TYPE), valueout, flag);
}

bool rh_mpi_type_delete_attr(rh_mpi_type *type, int keyval) {
    return delete_attribute(&type->attributes, type->object.handle, take_key(keyval, RH_MPI_TYPE));
}
